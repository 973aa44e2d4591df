/** Errors as answers to a caller that holds a key to the API, and so may be told the details. */
import {
  CommitUnknownError,
  ConflictError,
  HeartbeatError,
  InvalidArgumentError,
  LeaseLostError,
  LoadFailedError,
  LockBusyError,
  RedisUnavailableError,
} from "./errors.js";
import { problem } from "./problem.js";

/** Throws any error that is not one of edgelock's answers. */
export function problemFor(error: unknown): Response {
  if (error instanceof InvalidArgumentError)
    return problem("invalid", error.message, { field: error.argument });
  if (error instanceof LockBusyError)
    return problem(error.reason, error.message, {
      retryAfterMs: error.retryAfterMs,
      lock: error.lock,
      blockedBy: error.blockedBy,
    });
  if (error instanceof LeaseLostError) return problem("gone", error.message, { reason: error.reason });
  if (error instanceof RedisUnavailableError) {
    return problem("unavailable", error.message, { reason: error.reason, retryAfterMs: 1000 });
  }
  if (error instanceof ConflictError) return problem("conflict", error.message);
  if (error instanceof CommitUnknownError) return problem("commit-unknown", error.message);
  if (error instanceof LoadFailedError) return problem("load-failed", error.message);
  if (error instanceof HeartbeatError)
    return problem("unavailable", "The heartbeat could not start.", { retryAfterMs: 1000 });
  throw error;
}
