import { createBackend, type LocksOptions } from "../client-options.js";
import { InvalidArgumentError, RedisUnavailableError } from "../errors.js";
import type { Backend } from "../lock/backend.js";
import { variable } from "../redis/client.js";

/** A server's backend for one request. Bindings that are wrong are its own fault, and not its caller's. */
export function backendFromBindings(env: object, requestBudget: number, options?: LocksOptions): Backend {
  try {
    const prefix = variable(env, "EDGELOCK_PREFIX") || undefined;
    const backend = createBackend({ ...options, env, prefix }, requestBudget);
    backend.onlyDatabase("redis");
    return backend;
  } catch (error) {
    if (!(error instanceof InvalidArgumentError)) throw error;
    throw new RedisUnavailableError(`The Worker's settings are wrong: ${error.message}`, "refused");
  }
}
