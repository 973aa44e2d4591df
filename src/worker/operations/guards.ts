import { z } from "@hono/zod-openapi";
import { find } from "../../guards/records.js";
import { tryEncodeValue } from "../../util/values.js";
import * as byHandle from "../calls/guards.js";
import { type Operation, operation } from "../operation.js";
import {
  duration,
  Id,
  Key,
  readCappedWait,
  Standing,
  Token,
  VALUE_BODY_KIB,
  Value,
  wait,
  wholeNumber,
} from "../schemas.js";

const claim = z
  .string()
  .describe("The secret that stands for a claim. `checkpoint` and `heartbeat` take it too.");

const Located = z.strictObject({
  key: Id,
  kind: z.enum(["once", "singleFlight", "webhook", "request"]).describe("The default is `once`.").optional(),
  name: z.string().describe("A webhook guard's name, or an idempotency guard's if it has one.").optional(),
  scope: Id.describe("For `request`: what the guard's `scope` gave.").optional(),
});

export const guardOperations: Operation[] = [
  operation({
    path: "/v1/guards/claim",
    summary: "Claim a key for one run, or get the result of the run that had it",
    body: z.strictObject({
      key: Key,
      kind: z
        .enum(["once", "singleFlight"])
        .describe("Each has its own keys. The default is `once`.")
        .optional(),
      ttl: duration("How soon the key is free again if the run dies, by default 30 s.").optional(),
      label: z.string().describe("Free text that `peek` and `list` show.").optional(),
      takesStale: z
        .boolean()
        .describe("For `singleFlight`: take an expired value while another caller reloads.")
        .optional(),
      wait: wait("0 for `once` and 10s for `singleFlight`"),
    }),
    reply: z.discriminatedUnion("status", [
      Standing.extend({ status: z.literal("claimed"), claim }),
      z.object({ status: z.literal("replayed"), value: Value.optional() }),
      z
        .object({ status: z.literal("done") })
        .describe("The work has run, but its value could not be stored, or is not JSON."),
    ]),
    problems: ["busy", "gone", "load-failed"],
    takesIdempotencyKey: true,
    run({ kind, ...body }, { client, signal }) {
      const isCached = kind === "singleFlight";
      const wait = readCappedWait(body.wait ?? (isCached ? "10s" : 0));
      return byHandle.claim(client, { ...body, wait, signal, space: isCached ? "flight" : "once" });
    },
  }),
  operation({
    path: "/v1/guards/complete",
    summary: "Record a run's result and free its claim. Safe to repeat",
    body: z.strictObject({
      claim,
      value: Value.optional(),
      remember: z
        .string()
        .describe('For `once`: how long to replay, with a unit. The default is "1d".')
        .optional(),
      cacheFor: z
        .string()
        .describe("For `singleFlight`, which needs it: how long to serve the value.")
        .optional(),
      staleFor: z
        .string()
        .describe("For `singleFlight`: for how much longer `takesStale` may get it.")
        .optional(),
    }),
    reply: z.object({
      status: z.enum(["stored", "done"]).describe("`done` if the value was too large to keep."),
    }),
    problems: ["gone"],
    mostBodyKib: VALUE_BODY_KIB,
    run: async (body, { client }) => ({
      status: (await byHandle.complete(client, body)) ? ("stored" as const) : ("done" as const),
    }),
  }),
  operation({
    path: "/v1/guards/fail",
    summary: "Free a claim with no result, so that another run can have it",
    body: z.strictObject({ claim }),
    reply: z.object({ released: z.literal(true) }),
    problems: ["gone"],
    run: (body, { client }) => byHandle.fail(client, body.claim).then(() => ({ released: true as const })),
  }),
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
      z.object({
        status: z.literal("done"),
        token: Token.optional(),
        remainingMs: z.int(),
        value: Value.optional(),
      }),
    ]),
    async run({ key, ...which }, { locks, role }) {
      const peeked = await locks.peek(key, which);
      if (peeked.status === "absent") return peeked;
      if (peeked.status === "running") return { ...peeked, name: (await find(key, which)).name };
      const isSecret = role !== "admin" && (which.kind === "webhook" || which.kind === "request");
      // Only plain JSON can go out as JSON and stay what it was.
      return isSecret || !tryEncodeValue(peeked.value) ? { ...peeked, value: undefined } : peeked;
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
