/** The holder's end of one stream of renewals. */
import { EventSourceParserStream } from "eventsource-parser/stream";
import type { HeartbeatLease } from "../client/heartbeat.js";
import { isLossReason } from "../core/errors.js";
import { backgroundTimer, deferred, ignore, now, within } from "../util/time.js";
import { pingIntervalMs, type StreamMessage } from "./messages.js";

/** Sends a `StreamRequest`, as JSON, to whatever renews. */
export type OpenStream = (body: string, signal: AbortSignal) => Promise<Response>;

export interface Link {
  /** Says why this stream should be replaced. It never settles for one that has finished its job. */
  failing: Promise<"rotate" | "broke" | "went silent">;
  close(): void;
}

/** The renewing end answered, but not with a stream. */
export class LinkRefused extends Error {
  readonly status: number;
  readonly reason: unknown;

  constructor(status: number, { detail, reason }: { detail?: unknown; reason?: unknown }) {
    super(`It answered ${status}${typeof detail === "string" ? `: ${detail.slice(0, 300)}` : "."}`);
    this.status = status;
    this.reason = reason;
  }
}

export const loseFor = (lease: HeartbeatLease, reason: unknown): void =>
  lease.lose(isLossReason(reason) ? reason : "lapsed");

async function readMessages(response: Response, onMessage: (message: StreamMessage) => void): Promise<void> {
  if (
    !response.ok ||
    !response.body ||
    !response.headers.get("content-type")?.includes("text/event-stream")
  ) {
    throw new LinkRefused(response.status, Object(await response.json().catch(ignore)));
  }
  const events = response.body
    .pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream());
  const reader = events.getReader();
  for (let event = await reader.read(); !event.done; event = await reader.read()) {
    onMessage(JSON.parse(event.value.data));
  }
}

/** Resolves once the stream has confirmed a renewal, and passes on the later ones until it is closed. */
export async function openLink(
  open: OpenStream,
  body: string,
  lease: HeartbeatLease,
  limitMs: number,
): Promise<Link> {
  const sentAt = now();
  const closed = new AbortController();
  const confirmed = deferred<void>();
  const failing = deferred<Awaited<Link["failing"]>>();
  let cancelSilenceTimer: () => void = ignore;
  let isFinished = false;

  function close(): void {
    isFinished = true;
    cancelSilenceTimer();
    closed.abort();
  }

  function onMessage(message: StreamMessage): void {
    cancelSilenceTimer();
    if (message.type === "renewed") {
      lease.confirm({ ...message, sentAt });
      confirmed.resolve();
    } else if (message.type === "rotate") failing.resolve("rotate");
    else if (message.type === "lost") loseFor(lease, message.reason);
    else if (message.type === "done") isFinished = true;
    const silenceMs = Math.max(250, 4 * pingIntervalMs(lease.ttlMs));
    if (!isFinished) cancelSilenceTimer = backgroundTimer(silenceMs, () => failing.resolve("went silent"));
  }

  lease.stopped.addEventListener("abort", close, { signal: closed.signal });
  const reading = (async () => readMessages(await open(body, closed.signal), onMessage))();
  reading.catch(ignore).then(() => isFinished || failing.resolve("broke"));

  const unconfirmed = (): never => {
    throw new Error(`It confirmed no renewal within ${Math.round(now() - sentAt)} ms.`);
  };
  try {
    await within(
      Promise.race([confirmed.promise, reading.then(unconfirmed)]),
      limitMs,
      unconfirmed,
      lease.stopped,
    );
  } catch (error) {
    close();
    throw error;
  }
  return { failing: failing.promise, close };
}
