/** A client for one request to a server, which acts for a caller elsewhere and has only so many subrequests. */

import { InvalidArgumentError, RedisUnavailableError } from "../core/errors.js";
import type { LockEventListener } from "../core/events.js";
import { variable } from "../util/variables.js";
import type { Client } from "./client.js";
import { type ConnectionOptions, createClient } from "./client.js";

export interface Serving {
  requestBudget: number;
  /** The id that all of the caller's retries use, so that they stand for one hold or one change. */
  sharedId?: string | undefined;
  onEvent?: LockEventListener | undefined;
}

// The poll at hand, a last one, its retries and a withdrawal.
const REQUESTS_TO_END_A_WAIT = 8;
const FEW_POLLS = 8;

export const connectionIn = (env: object): ConnectionOptions => ({
  env,
  prefix: variable(env, "EDGELOCK_PREFIX") || undefined,
});

export function serverClient(env: object, { requestBudget, sharedId, onEvent }: Serving): Client {
  try {
    const client = createClient({ ...connectionIn(env), onEvent }, requestBudget);
    const db = client.store.database("redis");
    return {
      ...client,
      // No try may withdraw a shared id, since another may be about to receive its hold.
      ...(sharedId && { nextId: () => ({ id: sharedId, ownsId: false }) }),
      // The last few polls of the budget are spread over the rest of the wait, so that it does not end early.
      leastSleepMs(leftMs) {
        const pollsLeft = Math.max(0, db.requestsLeft - REQUESTS_TO_END_A_WAIT);
        return pollsLeft < FEW_POLLS ? leftMs / (pollsLeft + 1) : 0;
      },
    };
  } catch (error) {
    // Bindings that are wrong are the server's own fault, and not its caller's.
    if (!(error instanceof InvalidArgumentError)) throw error;
    throw new RedisUnavailableError(`The Worker's settings are wrong: ${error.message}`, "refused");
  }
}
