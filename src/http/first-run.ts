/** The run that has the claim: it calls the handler, passes its answer on, and records it. */

import { isOnWorkers, keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { redirectIn } from "../core/redirects.js";
import type { Claimed } from "../guards/run.js";
import type { Lease, Work } from "../lease/types.js";
import { completeBodyOf, hasUnreadBody } from "../util/bodies.js";
import { deferred } from "../util/time.js";
import { bytesOf, joined } from "./chunks.js";
import { Relay } from "./relay.js";
import { toPayload } from "./stored-response.js";

export interface Remembering {
  keepMs: number;
  isRemembered(status: number): boolean;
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

/** Answers after the record is written, or at once if the body is still being produced. */
export async function firstRun(
  claimed: Claimed,
  handle: Work<Response>,
  { keepMs, isRemembered }: Remembering,
  waitUntil: WaitUntilFunction | undefined,
): Promise<Response> {
  const streaming = deferred<Answer>();
  const recorded = deferred<void>();

  const finished = claimed.run(async (lease, record): Promise<Answer> => {
    const { response, deliver } = await answerOf(handle, lease);
    const remember = (body?: Uint8Array, isProvisional = false): void => {
      if (!isRemembered(response.status)) return;
      const payloads = { payload: toPayload(response, body), barePayload: toPayload(response) };
      record({ ...payloads, extra: "", keepMs, isProvisional });
    };
    // The work is done, whatever becomes of its body.
    remember(response.body ? undefined : new Uint8Array());
    if (!hasUnreadBody(response)) return { response, deliver };

    const chunks = await completeBodyOf(response);
    if (chunks) {
      remember(joined(chunks.map(bytesOf)));
      // The release aborts `lease.signal`, and so discards the body of a response that was fetched with it.
      return { response: response.url ? response.clone() : response, deliver };
    }
    // Workers end an invocation soon after its client has left, and a silent stream would never learn of that.
    if (isOnWorkers()) remember(undefined, true);
    const relay = new Relay(response, lease.signal, recorded.promise);
    const answer = { response: relay.response, deliver };
    streaming.resolve(answer);
    remember(await relay.read());
    return answer;
  });

  const ended = keepAlive(finished.finally(recorded.resolve), waitUntil).then(({ value }) => value);
  const { response, deliver } = await Promise.race([streaming.promise, ended]);
  return deliver(response);
}
