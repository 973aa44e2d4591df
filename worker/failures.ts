/** Every way in which a request can fail, as problem+json. */
import type { z } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import { problemFor } from "../src/core/error-answers.js";
import { LockError, MessagesMissedError, RedisUnavailableError } from "../src/core/errors.js";
import { problem } from "../src/core/problem.js";
import { ForbiddenKeyError } from "./data-prefixes.js";

export function problemForInvalid({ issues: [issue] }: z.ZodError): Response {
  if (issue?.code === "unrecognized_keys") {
    const field = String(issue.keys[0]).slice(0, 100);
    const where = issue.path.length > 0 ? `\`${issue.path.join(".")}\`` : "this request";
    return problem("invalid", `\`${field}\` is not a field of ${where}.`, { field });
  }
  const field = String(issue?.path[0] ?? "body");
  return problem("invalid", `\`${issue?.path.join(".") || field}\`: ${issue?.message}.`, { field });
}

export function problemForThrown(error: Error): Response {
  // The database's own words give its plan and its usage, which are for the operator.
  if (error instanceof RedisUnavailableError && error.reason === "quota") {
    console.error(error);
    return problemFor(
      new RedisUnavailableError("The database is over its quota. The Worker's log has more.", "quota"),
    );
  }
  if (error instanceof MessagesMissedError) return problem("gone", error.message, { reason: "missed" });
  if (error instanceof LockError) return problemFor(error);
  if (error instanceof ForbiddenKeyError) return problem("forbidden", error.message);
  if (error instanceof HTTPException) {
    return error.status === 415
      ? problem("invalid", "Send JSON, with `Content-Type: application/json`.", { field: "content-type" })
      : problem("invalid", "The body is not valid JSON.", { field: "body" });
  }
  if (error.name !== "AbortError") console.error(error);
  return problem("internal", "The Worker failed. Its log has the cause.");
}
