/** The objects that count: the rate limiter, the latch and the counter. */
import { z } from "@hono/zod-openapi";
import { counter, latch, rateLimiter } from "../../src/objects/index.js";
import { confirming, type Operation, operation } from "../operation.js";
import { Key, Named, numberOrText, period, readCappedWait, wait, wholeNumber } from "../schemas.js";

const Limiter = Named.extend({
  name: Key,
  limit: wholeNumber("The most permits in any window."),
  per: period("The window's length."),
});
const Rate = Limiter.extend({ permits: wholeNumber("How many, by default 1.").optional() });
const Room = z.object({ remaining: z.int(), retryAfterMs: z.int() });
const grant = z.string().describe("Names the permits of an allowed answer, for a refund.");

const Latch = Named.extend({
  count: wholeNumber("How many different ids open it."),
  ttl: period("How long it is kept after its last use, by default 7 days.").optional(),
});

const value = wholeNumber("A safe integer.");
const Count = z.object({ value: z.int() });

export const numberOperations: Operation[] = [
  operation({
    path: "/v1/rate-limiters/try-acquire",
    summary: "Take permits if they are free now",
    body: Rate,
    reply: Room.extend({ allowed: z.boolean(), grant: grant.optional() }),
    takesIdempotencyKey: true,
    run: ({ name, permits, ...options }, { locks }) => rateLimiter(locks, name, options).tryAcquire(permits),
  }),
  operation({
    path: "/v1/rate-limiters/acquire",
    summary: "Wait for permits",
    body: Rate.extend({ wait: wait("10s") }),
    reply: Room.extend({ allowed: z.boolean(), grant }),
    problems: ["rate-limited"],
    takesIdempotencyKey: true,
    run: ({ name, permits, wait, ...options }, { locks, signal }) =>
      rateLimiter(locks, name, options).acquire(permits, { wait: readCappedWait(wait), signal }),
  }),
  operation({
    path: "/v1/rate-limiters/peek",
    summary: "Read how many permits are free, and take none",
    body: Limiter,
    reply: Room,
    run: ({ name, ...options }, { locks }) => rateLimiter(locks, name, options).peek(),
  }),
  operation({
    path: "/v1/rate-limiters/refund",
    summary: "Give back permits of one grant",
    body: Limiter.extend({
      grant,
      permits: wholeNumber("How many, by default all that is left.").optional(),
    }),
    reply: z.object({ refunded: z.int(), remaining: z.int() }),
    takesIdempotencyKey: true,
    // JSON makes `null` of a sum that went wrong. Taken for absent, it would give back the whole grant.
    neverNull: ["permits"],
    run: ({ name, grant, permits, ...options }, { locks }) =>
      rateLimiter(locks, name, options).refund(grant, permits),
  }),
  confirming("reset", {
    path: "/v1/rate-limiters/reset",
    summary: "Give back every permit",
    body: Limiter,
    takesIdempotencyKey: true,
    run: async ({ name, ...options }, { locks }) => rateLimiter(locks, name, options).reset(),
  }),
  operation({
    path: "/v1/latches/count-down",
    summary: "Count an id, once however often it is sent",
    body: Latch.extend({ id: numberOrText("must be a string or a whole number") }),
    reply: z.object({ isLast: z.boolean(), remaining: z.int() }),
    run: ({ name, id, ...options }, { locks }) => latch(locks, name, options).countDown(id),
  }),
  confirming("open", {
    path: "/v1/latches/wait",
    summary: "Wait until a latch is open",
    body: Latch.extend({ wait: wait("10s") }),
    problems: ["busy"],
    run: async ({ name, wait, ...options }, { locks, signal }) =>
      latch(locks, name, options).wait({ wait: readCappedWait(wait), signal }),
  }),
  operation({
    path: "/v1/counters/get",
    summary: "Read a counter",
    body: Named,
    reply: Count,
    run: async (body, { locks }) => ({ value: await counter(locks, body.name).get() }),
  }),
  operation({
    path: "/v1/counters/set",
    summary: "Set a counter",
    body: Named.extend({ value }),
    reply: Count,
    takesIdempotencyKey: true,
    async run(body, { locks }) {
      await counter(locks, body.name).set(body.value);
      return { value: Number(body.value) };
    },
  }),
  operation({
    path: "/v1/counters/add",
    summary: "Add to a counter, and get its new value",
    body: Named.extend({ delta: wholeNumber("By default 1.").optional() }),
    reply: Count,
    takesIdempotencyKey: true,
    run: async (body, { locks }) => ({ value: await counter(locks, body.name).add(body.delta) }),
  }),
  operation({
    path: "/v1/counters/compare-and-set",
    summary: "Set a counter only if it has the expected value",
    body: Named.extend({ expected: value, value }),
    reply: z.object({ set: z.boolean() }),
    takesIdempotencyKey: true,
    run: async (body, { locks }) => ({
      set: await counter(locks, body.name).compareAndSet(body.expected, body.value),
    }),
  }),
];
