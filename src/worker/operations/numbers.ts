/** The objects that count: the rate limiter and the counter. */
import { z } from "@hono/zod-openapi";
import { counter, rateLimiter } from "../../objects/index.js";
import { type Operation, operation } from "../operation.js";
import { Named, readCappedWait, wait, wholeNumber } from "../schemas.js";

const Rate = Named.extend({
  limit: wholeNumber("The most permits in any window."),
  per: z.string().describe('The window\'s length, with a unit, such as "1min".'),
  permits: wholeNumber("How many to take, by default 1.").optional(),
});
const Decision = z.object({ allowed: z.boolean(), remaining: z.int(), retryAfterMs: z.int() });

const value = wholeNumber("A safe integer.");
const Count = z.object({ value: z.int() });

export const numberOperations: Operation[] = [
  operation({
    path: "/v1/rate-limiters/try-acquire",
    summary: "Take permits if they are free now",
    body: Rate,
    reply: Decision,
    takesIdempotencyKey: true,
    run: ({ name, permits, ...options }, { locks }) => rateLimiter(locks, name, options).tryAcquire(permits),
  }),
  operation({
    path: "/v1/rate-limiters/acquire",
    summary: "Wait for permits",
    body: Rate.extend({ wait: wait("10s") }),
    reply: Decision,
    problems: ["busy"],
    takesIdempotencyKey: true,
    run: ({ name, permits, wait, ...options }, { locks, signal }) =>
      rateLimiter(locks, name, options).acquire(permits, { wait: readCappedWait(wait), signal }),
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
