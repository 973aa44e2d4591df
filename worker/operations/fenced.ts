import { z } from "@hono/zod-openapi";
import { problem } from "../../src/core/problem.js";
import { type Change, DELETION, readFenced, settingOf, writeFenced } from "../../src/data/fenced-steps.js";
import { carriedEither } from "../../src/guards/carried.js";
import { readInteger } from "../../src/util/input.js";
import { assertReachable } from "../data-prefixes.js";
import { type Context, type Operation, operation } from "../operation.js";
import { DataValue, period, VALUE_BODY_KIB, Value, wholeNumber } from "../schemas.js";

const Fenced = z.strictObject({
  lease: z.string().describe("A lock's `lease`, or a guard's `claim`."),
  key: z.string().describe("It must start with one of DATA_PREFIXES."),
});

const Write = Fenced.extend({
  number: wholeNumber("1 for the first write under the lease's token, then higher. A retry has the same."),
});

const Written = z.object({ written: z.literal(true) });

/** A request does not say when it was made, so a write's number is kept for as long as a late copy could arrive. */
const WITH_NO_DATE = { knownExpiry: Number.MAX_SAFE_INTEGER, graceMs: 3_600_000 };

async function write(
  body: z.output<typeof Write>,
  change: Change,
  context: Context,
): Promise<{ written: true } | Response> {
  assertReachable([body.key], context);
  const order = { ...change, ...WITH_NO_DATE, number: readInteger("number", body.number, 1) };
  if (await writeFenced(carriedEither(context.client, body.lease), body.key, order)) return { written: true };
  const detail =
    "This key has had a write with that `number` or a higher one, so this request changed nothing.";
  return problem("conflict", detail, { field: "number" });
}

export const fencedOperations: Operation[] = [
  operation({
    path: "/v1/fenced/get",
    summary: "Read a key of your own, if the lease is held",
    body: Fenced,
    reply: z.object({ value: Value.describe("Null if there is none.") }),
    problems: ["forbidden", "gone"],
    async run({ lease, key }, context) {
      assertReachable([key], context);
      return { value: await readFenced(carriedEither(context.client, lease), key) };
    },
  }),
  operation({
    path: "/v1/fenced/set",
    summary: "Write a key of your own, if the lease is held. Safe to repeat",
    body: Write.extend({
      value: DataValue,
      ttl: period("How long it lasts, by default for good.").optional(),
    }),
    reply: Written,
    problems: ["forbidden", "conflict", "gone"],
    mostBodyKib: VALUE_BODY_KIB,
    run: async (body, context) => write(body, settingOf(body.value, body.ttl), context),
  }),
  operation({
    path: "/v1/fenced/del",
    summary: "Delete a key of your own, if the lease is held. Safe to repeat",
    body: Write,
    reply: Written,
    problems: ["forbidden", "conflict", "gone"],
    run: (body, context) => write(body, DELETION, context),
  }),
];
