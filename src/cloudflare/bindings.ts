import { type ConnectionOptions, createBackend } from "../client-options.js";
import { InvalidArgumentError, RedisUnavailableError } from "../errors.js";
import type { LockEventListener } from "../events.js";
import type { Backend } from "../lock/backend.js";
import { variable } from "../util/variables.js";

export const connectionIn = (env: object): ConnectionOptions => ({
  env,
  prefix: variable(env, "EDGELOCK_PREFIX") || undefined,
});

/** A server's backend for one request. Bindings that are wrong are its own fault, and not its caller's. */
export function backendFromBindings(
  env: object,
  requestBudget: number,
  onEvent?: LockEventListener,
): Backend {
  try {
    const backend = createBackend({ ...connectionIn(env), onEvent }, requestBudget);
    backend.onlyDatabase("redis");
    return backend;
  } catch (error) {
    if (!(error instanceof InvalidArgumentError)) throw error;
    throw new RedisUnavailableError(`The Worker's settings are wrong: ${error.message}`, "refused");
  }
}
