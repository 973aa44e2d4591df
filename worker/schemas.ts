/** The shapes that several operations share. The SDK checks ranges, so the API and the SDK refuse alike. */
import { z } from "@hono/zod-openapi";
import { PROBLEMS } from "../src/core/problem.js";
import { readDuration } from "../src/util/input.js";
import { withExactNumbers } from "./exact-numbers.js";

export const numberOrText = (error: string) => z.union([z.number(), z.string()], { error });

export const duration = (description: string) =>
  numberOrText('must be a duration, such as "30s"').describe(
    `${description} Milliseconds, or text such as "30s".`,
  );

export const period = (description: string) =>
  z
    .string({ error: 'must be a duration with a unit, such as "60s" or "1d"' })
    .describe(`${description} It needs a unit, as in "60s" or "1d".`);

export const wholeNumber = (description: string) =>
  numberOrText("must be a whole number").describe(description);

/** The longest wait whose polls fit the 50 subrequests of a free Worker. */
export const LONGEST_WAIT_MS = 30_000;
const LONGEST_WAIT = `${LONGEST_WAIT_MS / 1000}s`;

export const wait = (byDefault: string) =>
  duration(`How long to wait: at most ${LONGEST_WAIT}, by default ${byDefault}.`).optional();

export const readCappedWait = (given: number | string | undefined): number | undefined =>
  given === undefined ? undefined : readDuration("wait", given, ["0", LONGEST_WAIT]);

// Without the refinement, the OpenAPI document would list a value as optional.
export const Value = z
  .unknown()
  .refine((value) => value !== undefined, "is required")
  .describe("Any JSON value of up to 1 MiB.");

export const DataValue = withExactNumbers(Value).describe(
  "Any JSON value of up to 1 MiB. Send a number past 2^53 - 1 as text.",
);

export const ShownValue = z.object({
  value: Value.optional(),
  valueForm: z
    .enum(["json", "coded"])
    .describe(
      "Set if the SDK stored more than plain JSON. `value` is then its JSON form, or its codec's text.",
    )
    .optional(),
});

export const Replayed = ShownValue.extend({ status: z.literal("replayed") });

export const position = (description: string) => z.string().describe(description).optional();

export const Named = z.strictObject({ name: z.string() });

export const Names = z.union([z.string(), z.array(z.string())], {
  error: "must be a string, or a list of strings",
});

export const Key = z
  .union([z.string(), withExactNumbers(z.array(z.union([z.string(), z.number(), z.boolean()])))], {
    error: "must be text, or a list of strings, numbers and booleans",
  })
  .describe("Text, or a list of parts for a key that holds free text.");

export const Id = z.union([...Key.options, z.int()], {
  error: "must be text, a whole number, or a list of parts",
});

/** Room for the largest value, even from a client that escapes all that is not ASCII. */
export const VALUE_BODY_KIB = 4096;

export const Token = z.int().describe("The fencing token. It rises with every new holder.");

export const Standing = z.object({ token: Token, remainingMs: z.int() });
export type Standing = z.output<typeof Standing>;

// The nil, max and name-based UUIDs are left out, since two callers could well both send one.
const UUID = /^"?[0-9a-f]{8}-[0-9a-f]{4}-[1467][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"?$/;

export const RetryHeaders = z.object({
  "idempotency-key": z
    .string()
    .toLowerCase()
    .refine((key) => UUID.test(key), "must be a random UUID, new for each call and the same for its retries")
    .overwrite((key) => key.replaceAll('"', ""))
    .describe(
      "A random UUID. A retry with the same key and body gets the first answer, and takes nothing more.",
    )
    .optional(),
});

export const Problem = z
  .object({
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(PROBLEMS)),
    detail: z.string(),
    field: z.string().describe("The field or header at fault.").optional(),
    reason: z.string().describe("Why the lease is over, or why Redis is unavailable.").optional(),
    retryAfterMs: z.number().optional(),
    lock: Names.describe("What was busy.").optional(),
    blockedBy: z.string().describe("The label of the holder in the way.").optional(),
  })
  .openapi("Problem");

export type ProblemBody = z.input<typeof Problem>;
