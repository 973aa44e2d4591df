/** The run that has the claim: it calls the handler, passes its answer on, and records it. */
import { isOnWorkers, keepAlive } from "../core/platform.js";
import { redirectIn } from "../core/redirects.js";
import type { Claimed } from "../guards/claim.js";
import type { Result } from "../guards/record.js";
import { run } from "../lease/run.js";
import type { Lease, Work } from "../lease/types.js";
import { completeBodyOf, hasUnreadBody } from "../util/bodies.js";
import { deferred, ignore, within } from "../util/time.js";
import { bytesOf, joined } from "./chunks.js";
import { readResponse } from "./handler-result.js";
import { relay } from "./relay.js";
import { toPayload } from "./stored-response.js";

export interface Remembering {
  keepMs: number;
  isRemembered(status: number): boolean;
  /** Whether the record stands once a status has been given, whatever becomes of the rest of the work. */
  isStatusFinal: boolean;
}

/** How long an answer waits for its record. Senders give up after as little as 3 s, and then send again. */
export const RECORD_PATIENCE_MS = 750;

interface Answer {
  response: Response;
  /** Gives the response, or one that stands for it, to the framework in the way that the handler did. */
  deliver(response: Response): Response;
}

async function answerOf(handle: Work<Response>, lease: Lease): Promise<Answer> {
  try {
    return { response: readResponse(await handle(lease)), deliver: (response) => response };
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

async function passOn(
  response: Response,
  { covered, lease }: Claimed,
  recorded: Promise<unknown>,
): Promise<PassedOn> {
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
  const { stream, copy } = relay(response, lease.signal, recorded);
  covered.continueWith(copy);
  return { response: new Response(stream, response), body: copy.catch(ignore), isStreaming: true };
}

/** Answers after the record is written or has been waited for long enough, or at once if some of the work goes on. */
export async function firstRun(
  claimed: Claimed,
  handle: Work<Response>,
  { keepMs, isRemembered, isStatusFinal }: Remembering,
  envelope?: string,
): Promise<Response> {
  const { covered, lease, record } = claimed;
  const finishing = deferred<PromiseSettledResult<Answer>>();
  const recorded = finishing.promise.then((outcome) =>
    within(covered.ended, RECORD_PATIENCE_MS, ignore).then(() => outcome),
  );

  async function work(): Promise<Answer & { result?: Promise<Result> }> {
    const { response: given, deliver } = await answerOf(handle, lease);
    const isKept = isRemembered(given.status);
    // A copy, since middleware may add headers to the answer before its body has ended.
    const head = { status: given.status, headers: new Headers(given.headers), envelope };
    const { response, body, isStreaming } = await passOn(given, claimed, recorded);
    if (!isKept) return { response, deliver };

    const bare = { payload: toPayload(head), barePayload: toPayload(head), extra: "", keepMs };
    // Workers end an invocation soon after its client has left, and a silent stream would never learn of that.
    if (isStreaming && isStatusFinal && isOnWorkers()) {
      keepAlive(record({ ...bare, isProvisional: true })({}), covered.waitUntil);
    }
    return {
      response,
      deliver,
      result: body.then((bytes) => ({ ...bare, payload: toPayload(head, bytes) })),
    };
  }

  const running = run(covered, {
    work,
    keep: (answer) => answer,
    finish({ result, failure }) {
      finishing.resolve(result);
      const stands = result.status === "fulfilled" && (isStatusFinal || !failure);
      return stands ? result.value.result?.then(record) : undefined;
    },
    answersAfterLoss: true,
  });
  const { response, deliver } = await Promise.race([
    keepAlive(running, covered.waitUntil),
    recorded.then((outcome) =>
      outcome.status === "fulfilled" ? outcome.value : Promise.reject(outcome.reason),
    ),
  ]);
  return deliver(response);
}
