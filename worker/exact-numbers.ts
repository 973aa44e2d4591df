/** Other languages send integers that `JSON.parse` rounds. Two ids would then be one key, and a balance would change. */
import type { z } from "@hono/zod-openapi";

export function isExact(value: unknown): boolean {
  const parts = [value];
  for (const part of parts) {
    if (typeof part === "number" && Math.abs(part) > Number.MAX_SAFE_INTEGER) return false;
    if (typeof part === "object" && part !== null) for (const inner of Object.values(part)) parts.push(inner);
  }
  return true;
}

/** The same schema, which also refuses a number past the safe integers, at any depth. */
export const withExactNumbers = <Schema extends z.ZodType>(schema: Schema): Schema =>
  schema.refine(isExact, "has a number that is too large to be read exactly. Send it as text");
