import { rateLimiter } from "edgelock/objects";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { failure, range } from "../support/helpers.js";
import { isRealRedis, setUp, startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

const RATE = { limit: 5, per: "1h" };

test("peek, refund and reset agree with a plain list of permits", async () => {
  const site = await startSite();
  const step = fc.record({
    action: fc.constantFrom(...range(8).map(() => "take"), "refund", "refund", "refund", "reset"),
    afterMs: fc.nat(30).map((tens) => tens * 10 + 1),
    permits: fc.integer({ min: 1, max: 6 }),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { size: "medium" }), async (steps) => {
      const stage = stageOn([site]);
      const limiter = rateLimiter(stage.locks, "r", { limit: 12, per: "2s" });
      let times = [];
      for (const { action, afterMs, permits } of steps) {
        stage.now += afterMs;
        times = times.filter((at) => at >= stage.now - 2000);
        if (action === "reset") {
          times = [];
          await limiter.reset();
        } else if (action === "refund") {
          const refunded = times.splice(0, permits).length;
          expect(await limiter.refund(permits)).toEqual({ refunded, remaining: 12 - times.length });
        } else {
          if (times.length + permits <= 12) times.push(...range(permits).map(() => stage.now));
          await limiter.tryAcquire(permits);
        }
        const retryAfterMs = times.length < 12 ? 0 : times[0] + 2001 - stage.now;
        expect(await limiter.peek()).toEqual({ remaining: 12 - times.length, retryAfterMs });
      }
    }),
    { seed: 7, numRuns: 10 },
  );
});

test("peek stores nothing, and a log whose only grant is partly refunded still expires", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", RATE);
  await limiter.peek();
  expect(await site.command("DBSIZE")).toBe(0);
  await limiter.tryAcquire(3);
  await limiter.refund();
  for (const key of await site.command("KEYS", "*"))
    expect(await site.command("PTTL", key)).toBeGreaterThan(0);
});

test.each([loseRequest, loseReply, deliverTwice])(
  "refunds at once each count once under $name",
  async (fault) => {
    const { site, locks } = await setUp();
    const limiter = rateLimiter(locks, "r", RATE);
    await limiter.tryAcquire(5);
    site.harm("rateRefund", fault);
    await Promise.all([limiter.refund(), limiter.refund()]);
    expect(await limiter.peek()).toMatchObject({ remaining: 2 });
  },
);

test.each([loseRequest, loseReply, deliverTwice])(
  "a refund whose grant a rival gave back first takes the rival's, once under $name",
  async (fault) => {
    const { site, locks } = await setUpSimulated();
    const limiter = rateLimiter(locks, "r", RATE);
    await limiter.tryAcquire(2);
    const rivalRefunds = async (forward) => {
      await limiter.tryAcquire(2);
      expect(await limiter.refund()).toMatchObject({ refunded: 1 });
      await limiter.tryAcquire();
      site.harm("rateRefund", fault);
      return forward();
    };
    site.harm("rateRefund", rivalRefunds);
    expect(await limiter.refund(2)).toEqual({ refunded: 2, remaining: 3 });
    expect(await limiter.peek()).toMatchObject({ remaining: 3 });
  },
);

test("a crowd that takes and refunds gets every permit back", async () => {
  const { locks } = await setUpSimulated({ roundTripMs: () => 2 + Math.random() ** 4 * 200 });
  const limiter = rateLimiter(locks, "r", { limit: 20, per: "1h" });
  const refunds = await Promise.all(range(20).map(() => limiter.tryAcquire().then(() => limiter.refund())));
  expect(refunds.map(({ refunded }) => refunded)).toEqual(range(20).map(() => 1));
});

describe.each([
  ["refund", "rateRefund"],
  ["reset", "rateReset"],
])("a late %s", (method, script) => {
  test.each([1000, 120_000])("whose caller gave up spares later grants after %i ms", async (lateMs) => {
    const { site, locks, clock } = await setUpSimulated();
    const limiter = rateLimiter(locks, "r", RATE);
    await limiter.refund();
    await limiter.reset();
    await limiter.tryAcquire();
    const late = holdBack(loseRequest);
    for (const fault of [late, loseRequest, loseRequest]) site.harm(script, fault);
    expect(await failure(limiter[method](5))).toMatchObject({ reason: "unreachable" });
    await limiter.reset();
    await clock.pass(lateMs);
    await limiter.tryAcquire(3);
    await late.deliver();
    expect(await limiter.peek()).toMatchObject({ remaining: 2 });
  });
});

test("a copy of a refund that outlives its receipt gives nothing more", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const limiter = rateLimiter(locks, "r", RATE);
  await limiter.tryAcquire(5);
  await limiter.refund();
  const late = holdBack(loseRequest);
  site.harm("rateRefund", late);
  await limiter.refund();
  await clock.pass(61_000);
  await late.deliver();
  expect(await limiter.peek()).toMatchObject({ remaining: 2 });
});

test.runIf(isRealRedis)("a request removes at most 25,000 grants, and reset goes on to the end", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", { limit: 60_000, per: "1h" });
  await limiter.tryAcquire();
  const [key] = await site.command("KEYS", "*:3600000");
  const start = (Date.now() - 60_000) * 1000;
  await site.command("DEL", key);
  for (const chunk of range(26)) {
    const grants = range(2000).map((index) => chunk * 2000 + index);
    await site.command("ZADD", key, ...grants.flatMap((n) => [String(start + n), `${n} ${n + 1}`]));
  }
  expect(await limiter.refund(30_000)).toEqual({ refunded: 25_000, remaining: 33_000 });
  await limiter.reset();
  expect(await limiter.peek()).toMatchObject({ remaining: 60_000 });
  expect(site.count("rateReset")).toBeGreaterThan(1);
});
