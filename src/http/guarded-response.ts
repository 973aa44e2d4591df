/** What both HTTP guards do once they know a request's key. */

import { type GuardSpace, guardClient } from "../guards/client.js";
import { type ClaimRequest, type GuardOptions, readClaimRequest } from "../guards/options.js";
import { beginRun } from "../guards/run.js";
import type { Work } from "../lease/types.js";
import { clientOf, type Locks } from "../locks.js";
import { keepAlive } from "../platform.js";
import { problem, problemFor } from "../problem.js";
import { type StoredResponse, toPayload } from "./stored-response.js";

export type Awaitable<T> = T | PromiseLike<T>;

/** What the platform passes after the request, such as `env` and `ctx`. */
// biome-ignore lint/suspicious/noExplicitAny: a type parameter here keeps TypeScript from inferring the event's type.
export type PlatformArguments = any[];

export interface Policy {
  /** The name that users know the guard by. */
  guard: string;
  space: GuardSpace;
  keepMs: number;
  isRemembered(status: number): boolean;
  replay(stored: StoredResponse): Response;
  retryAfterMs(claimLeftMs: number): number;
}

export interface ResponseGuard {
  /** Lets all of the answering finish even if the sender disconnects. */
  keepAlive(answer: Promise<Response>): Promise<Response>;
  respond(key: string, fingerprint: string, handle: Work<Response>): Promise<Response>;
}

/** Empty, or with a part that a template string made of a missing value. Unrelated requests would share it. */
export const isMissing = (text: string): boolean =>
  text.trim() === "" || /(^|[\s:/|_-])(undefined|null|\[object Object\])($|[\s:/|_-])/.test(text);

/** Checks the options at once, so that a mistake shows at start-up and not on the first delivery. */
export function responseGuard(locks: Locks, options: GuardOptions, policy: Policy): ResponseGuard {
  const client = guardClient(clientOf(locks), policy.space);
  client.store.assertSingle(policy.guard);
  const template = readClaimRequest(client, policy.guard, options);

  async function respond(key: string, fingerprint: string, handle: Work<Response>): Promise<Response> {
    // Missing credentials are the program's fault, so they are thrown and not blamed on the sender.
    client.store.database(policy.guard);
    const request: ClaimRequest = { ...template, spec: { ...template.spec, name: key }, fingerprint };
    const begun = await beginRun(client, request).catch(problemFor);
    if (begun instanceof Response) return begun;
    if (begun.status === "stored") return policy.replay(JSON.parse(begun.payload));
    if (begun.status === "running") {
      const retryAfterMs = policy.retryAfterMs(begun.busy.retryAfterMs);
      return problem("busy", "The first request with this key is still being handled.", { retryAfterMs });
    }
    if (begun.status !== "claimed") return problem("mismatch", "This key was used for a different request.");

    const { value } = await begun.run(async (lease, record) => {
      const response = await handle(lease);
      if (policy.isRemembered(response.status))
        record({ payload: await toPayload(response), extra: "", keepMs: policy.keepMs });
      return response;
    });
    return value;
  }

  return { respond, keepAlive: (answer) => keepAlive(answer, template.waitUntil) };
}
