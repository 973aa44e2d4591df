/** An HTTP answer that says what went wrong, in the format of RFC 9457. */

export const PROBLEMS = {
  invalid: { status: 400, title: "Bad Request" },
  unauthorized: { status: 401, title: "Unauthorized" },
  forbidden: { status: 403, title: "Forbidden" },
  "not-found": { status: 404, title: "Not Found" },
  busy: { status: 409, title: "Conflict" },
  conflict: { status: 409, title: "Conflict" },
  gone: { status: 410, title: "Gone" },
  "too-large": { status: 413, title: "Content Too Large" },
  mismatch: { status: 422, title: "Unprocessable Content" },
  "rate-limited": { status: 429, title: "Too Many Requests" },
  "commit-unknown": { status: 500, title: "Internal Server Error" },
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

/** Anyone may see this answer, so it does not give the cause. */
export const unavailable = (): Response =>
  problem("unavailable", "The service is unavailable.", { retryAfterMs: 1000 });
