/** A client for one request to a server, which acts for a caller elsewhere and has only so many subrequests. */

import { InvalidArgumentError, RedisUnavailableError } from "../core/errors.js";
import type { LockEventListener } from "../core/events.js";
import { variable } from "../util/variables.js";
import { type Client, type ConnectionOptions, createClient } from "./client.js";

export interface Serving {
  subrequests: number;
  /** The id that all of the caller's retries use, so that they stand for one hold or one change. */
  sharedId?: string | undefined;
  onEvent?: LockEventListener | undefined;
}

/** The binding in which the command line hands its TCP client to the console's API. */
export const TCP_CLIENT = Symbol("TCP client");

export const connectionIn = (env: object): ConnectionOptions => ({
  redis: Reflect.get(env, TCP_CLIENT),
  env,
  prefix: variable(env, "EDGELOCK_PREFIX") || undefined,
});

export function serverClient(env: object, { subrequests, sharedId, onEvent }: Serving): Client {
  try {
    const client = createClient({ ...connectionIn(env), onEvent, subrequests });
    client.store.database("redis");
    return {
      ...client,
      // No try may withdraw a shared id, since another may be about to receive its hold.
      ...(sharedId && { nextId: () => ({ id: sharedId, ownsId: false }) }),
    };
  } catch (error) {
    // Bindings that are wrong are the server's own fault, and not its caller's.
    if (!(error instanceof InvalidArgumentError)) throw error;
    throw new RedisUnavailableError(`The Worker's settings are wrong: ${error.message}`, "refused");
  }
}
