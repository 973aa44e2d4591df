import { rateLimiter } from "edgelock/objects";
import fc from "fast-check";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, range } from "../support/helpers.js";
import { setUp, startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

test("agrees with a plain log of grants on every answer", async () => {
  const site = await startSite();
  const steps = fc.array(
    fc.record({ afterMs: fc.nat(40).map((tens) => tens * 10 + 1), permits: fc.integer({ min: 1, max: 12 }) }),
    { size: "medium" },
  );
  await fc.assert(
    fc.asyncProperty(steps, async (calls) => {
      const stage = stageOn([site]);
      const limiter = rateLimiter(stage.locks, "r", { limit: 20, per: "2s" });
      const grants = [];
      const usedAt = (time) =>
        grants.filter(({ at }) => at >= time - 2000).reduce((sum, each) => sum + each.permits, 0);
      for (const { afterMs, permits } of calls) {
        stage.now += afterMs;
        const retryAfterMs = range(2002).find((ms) => usedAt(stage.now + ms) + permits <= 20);
        if (retryAfterMs === 0) grants.push({ at: stage.now, permits });
        expect(await limiter.tryAcquire(permits)).toEqual({
          allowed: retryAfterMs === 0,
          grant: retryAfterMs === 0 ? expect.any(String) : undefined,
          remaining: 20 - usedAt(stage.now),
          retryAfterMs,
        });
      }
    }),
    { seed: 7, numRuns: 15 },
  );
});

test("a burst gets exactly the limit, and only its grants leave keys, which expire", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", { limit: "10", per: "1 Min" });
  const decisions = await Promise.all(range(40).map(() => limiter.tryAcquire()));
  expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(10);
  expect(await site.command("DBSIZE")).toBe(1 + 10);
  for (const key of await site.command("KEYS", "*"))
    expect(await site.command("PTTL", key)).toBeGreaterThan(0);
});

test("a cost of 0 is allowed, also with no room, and stores nothing", async () => {
  const { site, locks } = await setUp();
  const closed = rateLimiter(locks, "r", { limit: 0, per: "1h" });
  expect(await closed.tryAcquire(0)).toMatchObject({ allowed: true, remaining: 0 });
  const { grant } = await closed.acquire(0);
  expect(await closed.refund(grant)).toEqual({ refunded: 0, remaining: 0 });
  expect(await site.command("DBSIZE")).toBe(0);
});

test.each([
  [0, 1],
  [5, 6],
  [5, Number.MAX_SAFE_INTEGER],
])("a limit of %i refuses a cost of %i, and acquire does not wait for it", async (limit, cost) => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", { limit, per: "1s" });
  expect(await limiter.tryAcquire(cost)).toEqual({ allowed: false, remaining: limit, retryAfterMs: 1000 });
  expect(await limiter.peek()).toEqual({ remaining: limit, retryAfterMs: limit ? 0 : 1000 });
  const busy = await failure(limiter.acquire(cost, { wait: "1h" }));
  expect(busy).toMatchObject({ ...BUSY, reason: "rate-limited", message: expect.stringContaining("never") });
  expect(site.count("rateAcquire")).toBeLessThanOrEqual(1);
});

test("a name that is a list may hold any text, and its parts stay apart", async () => {
  const { locks } = await setUp();
  const take = (name) => rateLimiter(locks, name, { limit: 1, per: "1h" }).tryAcquire();
  for (const name of [
    ["login", "undefined"],
    ["login", "a:b", "c"],
    ["login", "a", "b:c"],
  ]) {
    expect(await take(name)).toMatchObject({ allowed: true });
    expect(await take(name)).toMatchObject({ allowed: false });
  }
});

test("a short window on a name does not reset a long one", async () => {
  const stage = stageOn([await startSite()]);
  const limiter = (per) => rateLimiter(stage.locks, "r", { limit: 1, per });
  await limiter("1h").tryAcquire();
  stage.now += 5000;
  expect([(await limiter("1s").tryAcquire()).allowed, (await limiter("1h").tryAcquire()).allowed]).toEqual([
    true,
    false,
  ]);
});

test("acquire serves a crowd no faster than the limit", async () => {
  const { locks } = await setUpSimulated();
  const limiter = rateLimiter(locks, "r", { limit: 3, per: "300ms" });
  const startedAt = Date.now();
  await Promise.all(range(12).map(() => limiter.acquire(1, { wait: "30s" })));
  expect(Date.now() - startedAt).toBeGreaterThanOrEqual(900);
});

test("acquire gives up at once if the wait cannot be enough, and ends on an abort", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", { limit: 1, per: "10min" });
  await limiter.acquire();
  const busy = await failure(limiter.acquire(1, { wait: "5min" }));
  expect(busy).toMatchObject(BUSY);
  expect(busy.retryAfterMs).toBeGreaterThan(500_000);
  expect(site.requests).toHaveLength(2);
  const signal = AbortSignal.timeout(100);
  expect(await failure(limiter.acquire(1, { wait: "1h", signal }))).toBe(signal.reason);
});
