/** Running a guard's work elsewhere: a claim, and then its completion. */
import { z } from "@hono/zod-openapi";
import { readRemember } from "../../src/guards/options.js";
import { claimEach, completeEach } from "../calls/batches.js";
import { claim } from "../calls/claims.js";
import { carriedClaim, complete, fail } from "../calls/completions.js";
import { nullAsAbsent } from "../nulls.js";
import { confirming, type Operation, operation } from "../operation.js";
import {
  DataValue,
  duration,
  Id,
  Problem,
  Replayed,
  Standing,
  VALUE_BODY_KIB,
  Value,
  wait,
} from "../schemas.js";

const handle = z
  .string()
  .describe("The secret that stands for a claim. `checkpoint` and `heartbeat` take it too.");
const name = z.string().describe("For `webhook`, which needs it: the guard's name.").optional();
const ttl = duration("How soon the key is free again if the run dies, by default 30 s.").optional();
const label = z.string().describe("Free text that `peek` and `list` show.").optional();
const remember = z
  .string()
  .describe('How long to replay, with a unit. The default is "1d" for `once`, and "4d" for `webhook`.')
  .optional();

const KINDS = "Each has its own keys. The default is `once`.";
const MOST_IN_BATCH = 100;

const Claimed = Standing.extend({ status: z.literal("claimed"), claim: handle });
const Done = z
  .object({ status: z.literal("done") })
  .describe("The work has run, and there is no value to give.");
const Failed = z.object({ status: z.literal("failed"), problem: Problem });
const Outcome = z.strictObject({
  claim: handle,
  value: Value.optional(),
  failed: z.boolean().describe("Frees the claim with no result, as `fail` does.").optional(),
});

export const claimOperations: Operation[] = [
  operation({
    path: "/v1/guards/claim",
    summary: "Claim a key for one run, or get the result of the run that had it",
    body: z.strictObject({
      key: Id,
      kind: z.enum(["once", "singleFlight", "webhook", "debounce"]).describe(KINDS).optional(),
      ttl,
      label,
      input: DataValue.describe(
        "For `once`: any JSON. A used key that comes with another `input` is refused.",
      ).optional(),
      takesStale: z
        .boolean()
        .describe("For `singleFlight`: take an expired value while another caller reloads.")
        .optional(),
      wait: wait("10s for `singleFlight`, 10s past `quietFor` for `debounce`, and otherwise 0"),
      name,
      quietFor: duration(
        "For `debounce`, which needs it: how long no further call may come, up to 30 s.",
      ).optional(),
    }),
    reply: z.discriminatedUnion("status", [
      Claimed,
      Replayed,
      Done,
      z
        .object({ status: z.literal("superseded") })
        .describe("A `debounce` run that began later has finished."),
    ]),
    problems: ["busy", "gone", "load-failed"],
    takesIdempotencyKey: true,
    run: (body, { client, signal }) => claim(client, { ...body, signal }),
  }),
  operation({
    path: "/v1/guards/complete",
    summary: "Record a run's result and free its claim. Safe to repeat",
    body: z.strictObject({
      claim: handle,
      value: Value.optional(),
      remember,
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
      status: z
        .enum(["stored", "done"])
        .describe("`done` if the value was too large or had a number past 2^53 - 1, or for `debounce`."),
    }),
    problems: ["gone"],
    mostBodyKib: VALUE_BODY_KIB,
    run: async (body, { client }) => complete(carriedClaim(client, body.claim), body),
  }),
  confirming("released", {
    path: "/v1/guards/fail",
    summary: "Free a claim with no result, so that another run can have it",
    body: z.strictObject({ claim: handle }),
    problems: ["gone"],
    run: async (body, { client }) => fail(carriedClaim(client, body.claim)),
  }),
  operation({
    path: "/v1/guards/claim-each",
    summary: "Claim each key of a batch that is free now",
    body: z.strictObject({
      keys: z
        .array(z.unknown())
        .max(MOST_IN_BATCH)
        .describe("Each is as the `key` of `claim`. One that is not, such as null, fails by itself."),
      kind: z.enum(["once", "webhook"]).describe(KINDS).optional(),
      name,
      ttl,
      label,
    }),
    reply: z.object({
      results: z.array(
        z.discriminatedUnion("status", [
          Claimed,
          Replayed,
          Done,
          z.object({ status: z.literal("running"), retryAfterMs: z.number() }),
          Failed,
        ]),
      ),
    }),
    takesIdempotencyKey: true,
    run: async (body, { client, signal }) => ({ results: await claimEach(client, { ...body, signal }) }),
  }),
  operation({
    path: "/v1/guards/complete-each",
    summary: "Complete or fail each claim of a batch. Safe to repeat",
    body: z.strictObject({ claims: z.array(nullAsAbsent(Outcome)).max(MOST_IN_BATCH), remember }),
    reply: z.object({
      results: z.array(z.union([z.object({ status: z.enum(["stored", "done", "released"]) }), Failed])),
    }),
    mostBodyKib: VALUE_BODY_KIB,
    async run(body, { client }) {
      // A wrong `remember` fails the whole request, and not each item.
      readRemember(body.remember);
      return { results: await completeEach(client, body) };
    },
  }),
];
