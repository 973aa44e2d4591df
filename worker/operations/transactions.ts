import { z } from "@hono/zod-openapi";
import { type CarriedTransaction, fromTransactionHandle } from "../../src/data/carried.js";
import { namesOf } from "../../src/store/spec.js";
import * as byHandle from "../calls/transactions.js";
import { assertReachable } from "../data-prefixes.js";
import { nullAsAbsent } from "../nulls.js";
import { type Context, confirming, type Operation, operation } from "../operation.js";
import { DataValue, duration, Key, Names, Replayed, readCappedWait, Standing, wait } from "../schemas.js";

const transaction = z.string().describe("The secret that `begin` gave. It grows with the values.");

/** Room for 2 MiB of values in the handle, as much in the writes, and a `once` value, all escaped. */
const TRANSACTION_BODY_KIB = 16_384;

function opened(handle: string, context: Context): CarriedTransaction {
  const carried = fromTransactionHandle(handle);
  assertReachable(namesOf(carried.hold.name), context);
  return carried;
}

export const transactionOperations: Operation[] = [
  operation({
    path: "/v1/transactions/begin",
    summary: "Lock keys of your own, and get their values",
    body: z.strictObject({
      keys: Names.describe("One key, or up to 100. Each must start with one of DATA_PREFIXES."),
      ttl: duration("How long there is to commit, by default 30 s.").optional(),
      wait: wait("10s"),
      fair: z.boolean().describe("Nobody passes this caller in the queue.").optional(),
      label: z.string().describe("Free text that `inspect` shows.").optional(),
      once: Key.describe(
        "A later transaction with this key changes nothing, and gets the `value`.",
      ).optional(),
      input: DataValue.describe(
        "What `once` stands for. The same key with another input is refused.",
      ).optional(),
      remember: z.string().describe('For how long, with a unit. The default is "1d".').optional(),
    }),
    reply: z.discriminatedUnion("status", [
      Standing.extend({
        status: z.literal("begun"),
        transaction,
        values: z.record(z.string(), z.unknown()).describe("By key, with null for none."),
        lease: z.string().describe("For `locks/checkpoint` and `locks/heartbeat`."),
      }),
      Replayed,
    ]),
    problems: ["forbidden", "busy", "gone"],
    takesIdempotencyKey: true,
    // `once: null` is most likely a missing id. Taking it for no `once` would let a transfer repeat.
    neverNull: ["once"],
    async run(body, context) {
      assertReachable(namesOf(body.keys), context);
      const { client, signal } = context;
      return byHandle.begin(client, { ...body, wait: readCappedWait(body.wait), signal });
    },
  }),
  operation({
    path: "/v1/transactions/commit",
    summary: "Store all of the writes or none, and free the keys. Safe to repeat",
    body: z.strictObject({
      transaction,
      writes: z.array(nullAsAbsent(byHandle.Write)).max(100),
      value: DataValue.describe("With `once`: what a duplicate gets.").optional(),
    }),
    reply: z.discriminatedUnion("status", [z.object({ status: z.literal("committed") }), Replayed]),
    problems: ["forbidden", "conflict", "busy", "gone", "commit-unknown"],
    mostBodyKib: TRANSACTION_BODY_KIB,
    async run(body, context) {
      const carried = opened(body.transaction, context);
      assertReachable(
        body.writes.map(({ key }) => key),
        context,
      );
      return byHandle.commit(context.client, carried, body);
    },
  }),
  confirming("released", {
    path: "/v1/transactions/abort",
    summary: "Free the keys, and write nothing. Safe to repeat",
    body: z.strictObject({ transaction }),
    problems: ["forbidden", "gone"],
    mostBodyKib: TRANSACTION_BODY_KIB,
    run: async (body, context) => byHandle.abort(context.client, opened(body.transaction, context)),
  }),
];
