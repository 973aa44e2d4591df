/** Looking at a guard's record, and clearing it. */
import { z } from "@hono/zod-openapi";
import { find } from "../../src/guards/records.js";
import { AS_CODED_TEXT, shown } from "../../src/guards/shown-values.js";
import { type Operation, operation } from "../operation.js";
import { Id, Key, ShownValue, Standing, Token, wholeNumber } from "../schemas.js";

const Located = z.strictObject({
  key: Id,
  kind: z
    .enum(["once", "singleFlight", "webhook", "request", "debounce"])
    .describe("The default is `once`.")
    .optional(),
  name: z.string().describe("A webhook guard's name, or an idempotency guard's if it has one.").optional(),
  scope: Id.describe("For `request`: what the guard's `scope` gave.").optional(),
});

export const guardOperations: Operation[] = [
  operation({
    path: "/v1/guards/invalidate",
    summary: "Drop a `singleFlight` key's value, and that of any load that has begun",
    body: z.strictObject({ key: Key }),
    reply: z.object({ invalidated: z.boolean().describe("False if there was nothing to drop.") }),
    run: async (body, { locks }) => ({ invalidated: await locks.invalidate(body.key) }),
  }),
  operation({
    path: "/v1/guards/peek",
    summary:
      "See whether a key is absent, running or done. Only the admin key is shown a stored HTTP response",
    body: Located,
    reply: z.discriminatedUnion("status", [
      z.object({ status: z.literal("absent") }),
      Standing.extend({
        status: z.literal("running"),
        label: z.string(),
        heldMs: z.int(),
        name: z.string().describe("The claim's name, as `locks/force-release` takes it."),
      }),
      ShownValue.extend({
        status: z.literal("done"),
        token: Token,
        ranAt: z.int().describe("When the run began, in milliseconds since 1970."),
        remainingMs: z.int(),
      }),
    ]),
    async run({ key, ...which }, { locks, role }) {
      const peeked = await locks.peek(key, { ...which, codec: AS_CODED_TEXT });
      if (peeked.status === "absent") return peeked;
      if (peeked.status === "running") return { ...peeked, name: (await find(key, which)).name };
      const isSecret = role !== "admin" && (which.kind === "webhook" || which.kind === "request");
      const { value, ...record } = peeked;
      return isSecret ? record : { ...record, ...shown(value) };
    },
  }),
  operation({
    path: "/v1/guards/forget",
    summary: "Remove a finished record, so that the work can run again",
    body: Located.extend({
      token: wholeNumber("Only the record that `peek` showed with this token.").optional(),
    }),
    reply: z.object({ forgotten: z.boolean().describe("False if there is none, or the work is running.") }),
    role: "admin",
    run: async ({ key, ...which }, { locks }) => ({ forgotten: await locks.forget(key, which) }),
  }),
];
