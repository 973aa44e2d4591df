/** Errors as HTTP answers, in the format of RFC 9457. */
import {
  HeartbeatError,
  InvalidArgumentError,
  LeaseLostError,
  LoadFailedError,
  LockBusyError,
  RedisUnavailableError,
} from "./errors.js";

export const PROBLEMS = {
  invalid: { status: 400, title: "Bad Request" },
  unauthorized: { status: 401, title: "Unauthorized" },
  "not-found": { status: 404, title: "Not Found" },
  busy: { status: 409, title: "Conflict" },
  gone: { status: 410, title: "Gone" },
  "too-large": { status: 413, title: "Content Too Large" },
  mismatch: { status: 422, title: "Unprocessable Content" },
  internal: { status: 500, title: "Internal Server Error" },
  "load-failed": { status: 502, title: "Bad Gateway" },
  unavailable: { status: 503, title: "Service Unavailable" },
} as const;

export type ProblemCode = keyof typeof PROBLEMS;

export interface ProblemDetails {
  field?: string;
  reason?: string;
  retryAfterMs?: number;
  lock?: string | readonly string[];
  blockedBy?: string | undefined;
}

export function problem(code: ProblemCode, detail: string, details: ProblemDetails = {}): Response {
  const { status, title } = PROBLEMS[code];
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (details.retryAfterMs) headers.set("retry-after", String(Math.ceil(details.retryAfterMs / 1000)));
  return new Response(JSON.stringify({ title, status, code, detail, ...details }), { status, headers });
}

/** Throws any error that is not one of edgelock's answers. */
export function problemFor(error: unknown): Response {
  if (error instanceof InvalidArgumentError)
    return problem("invalid", error.message, { field: error.argument });
  if (error instanceof LockBusyError)
    return problem("busy", error.message, {
      retryAfterMs: error.retryAfterMs,
      lock: error.lock,
      blockedBy: error.blockedBy,
    });
  if (error instanceof LeaseLostError) return problem("gone", error.message, { reason: error.reason });
  if (error instanceof RedisUnavailableError) {
    return problem("unavailable", error.message, { reason: error.reason, retryAfterMs: 1000 });
  }
  if (error instanceof LoadFailedError) return problem("load-failed", error.message);
  if (error instanceof HeartbeatError)
    return problem("unavailable", "The heartbeat could not start.", { retryAfterMs: 1000 });
  throw error;
}
