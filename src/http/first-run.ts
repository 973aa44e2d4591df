/** The run that has the claim: it calls the handler, passes its answer on, and records it. */
import { isOnWorkers, keepAlive } from "../core/platform.js";
import { redirectIn } from "../core/redirects.js";
import type { Claimed } from "../guards/claim.js";
import type { Result } from "../guards/record.js";
import { run } from "../lease/run.js";
import type { Lease, Work } from "../lease/types.js";
import { completeBodyOf, hasUnreadBody } from "../util/bodies.js";
import { ignore } from "../util/time.js";
import { bytesOf, joined } from "./chunks.js";
import { Relay } from "./relay.js";
import { toPayload } from "./stored-response.js";

export interface Remembering {
  keepMs: number;
  isRemembered(status: number): boolean;
  /** Whether the record stands once a status has been given, whatever becomes of the rest of the work. */
  isStatusFinal: boolean;
}

interface Answer {
  response: Response;
  /** Gives the response, or one that stands for it, to the framework in the way that the handler did. */
  deliver(response: Response): Response;
}

async function answerOf(handle: Work<Response>, lease: Lease): Promise<Answer> {
  try {
    return { response: await handle(lease), deliver: (response) => response };
  } catch (thrown) {
    const redirect = redirectIn(thrown);
    if (!redirect) throw thrown;
    const hasBody = hasUnreadBody(thrown);
    return {
      response: hasBody ? thrown : new Response(null, { status: redirect.status, headers: redirect.headers }),
      deliver(response) {
        throw hasBody ? response : thrown;
      },
    };
  }
}

interface PassedOn {
  response: Response;
  /** Gives the whole body once it has ended, or nothing if it cannot be kept. */
  body: Promise<Uint8Array | undefined>;
  isStreaming?: boolean;
}

async function passOn(response: Response, { covered, lease }: Claimed): Promise<PassedOn> {
  if (!hasUnreadBody(response))
    return { response, body: Promise.resolve(response.body ? undefined : joined([])) };
  const complete = await completeBodyOf(response);
  if (complete) {
    const body = Promise.resolve(complete.chunks)
      .then((chunks) => chunks && joined(chunks.map(bytesOf)))
      .catch(ignore);
    // The release aborts `lease.signal`, and so discards the body of a response that was fetched with it.
    return { response: response.url ? response.clone() : response, body };
  }
  const relay = new Relay(response, lease.signal, covered.ended);
  const reading = relay.read();
  covered.continueWith(reading);
  return { response: relay.response, body: reading.catch(ignore), isStreaming: true };
}

/** Answers after the record is written, or at once if some of the work goes on. */
export async function firstRun(
  claimed: Claimed,
  handle: Work<Response>,
  { keepMs, isRemembered, isStatusFinal }: Remembering,
): Promise<Response> {
  const { covered, lease, record } = claimed;

  async function work(): Promise<Answer & { result?: Promise<Result> }> {
    const { response: given, deliver } = await answerOf(handle, lease);
    const isKept = isRemembered(given.status);
    // A copy, since middleware may add headers to the answer before its body has ended.
    const head = { status: given.status, headers: new Headers(given.headers) };
    const { response, body, isStreaming } = await passOn(given, claimed);
    if (!isKept) return { response, deliver };

    const bare = { payload: toPayload(head), barePayload: toPayload(head), extra: "", keepMs };
    // Workers end an invocation soon after its client has left, and a silent stream would never learn of that.
    if (isStreaming && isStatusFinal && isOnWorkers()) {
      keepAlive(record({ ...bare, isProvisional: true })({ tries: 3 }), covered.waitUntil);
    }
    return {
      response,
      deliver,
      result: body.then((bytes) => ({ ...bare, payload: toPayload(head, bytes) })),
    };
  }

  const { response, deliver } = await run(covered, {
    work,
    keep: (answer) => answer.result,
    finish: ({ result, failure }) =>
      result.status === "fulfilled" && (isStatusFinal || !failure) ? result.value?.then(record) : undefined,
    answersAfterLoss: true,
  });
  return deliver(response);
}
