import { rateLimiter } from "edgelock/objects";
import fc from "fast-check";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { failure, invalid, range } from "../support/helpers.js";
import { isRealRedis, setUp, startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

const RATE = { limit: 5, per: "1h" };

test("refund, reset and peek agree with a plain list of grants, while old requests land again", async () => {
  const site = await startSite();
  const step = fc.record({
    action: fc.constantFrom(...range(12).map(() => "take"), ...range(7).map(() => "refund"), "reset"),
    afterMs: fc.constantFrom(0, 0, 1, 20, 300),
    permits: fc.integer({ min: 0, max: 4 }),
    isWhole: fc.boolean(),
    pick: fc.nat(11),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 60, maxLength: 80 }), async (steps) => {
      const stage = Object.assign(stageOn([site]), { sendsTwice: true });
      const limiter = rateLimiter(stage.locks, "r", { limit: 30, per: "2s" });
      const grants = [];
      const copies = [];
      const room = (time = stage.now) =>
        grants.reduce((left, each) => left - (each.at >= time - 2000 ? each.left : 0), 30);
      for (const { action, afterMs, permits, isWhole, pick } of steps) {
        stage.now += afterMs;
        const chosen = grants.at(-1 - pick);
        if (action === "reset") {
          for (const each of grants) each.left = 0;
          await limiter.reset();
        } else if (action === "refund" && chosen) {
          const left = chosen.at >= stage.now - 2000 ? chosen.left : 0;
          const refunded = isWhole ? left : Math.min(left, permits);
          chosen.left -= refunded;
          const answer = await limiter.refund(chosen.grant, isWhole ? undefined : permits);
          expect(answer).toEqual({ refunded, remaining: room() });
          copies.push(stage.sent.at(-1));
        } else {
          const { allowed, grant } = await limiter.tryAcquire(permits);
          expect(allowed).toBe(permits <= room());
          if (allowed) grants.push({ grant, at: stage.now, left: permits });
        }
        await copies[pick]?.();
        expect(await limiter.peek()).toMatchObject({ remaining: room() });
        const retryAfterMs = range(2002).find((ms) => room(stage.now + ms) >= 25);
        if (retryAfterMs) expect(await limiter.tryAcquire(25)).toMatchObject({ retryAfterMs });
      }
    }),
    { seed: 7, numRuns: 10, endOnFailure: true },
  );
});

test("a grant that has left the window frees nobody else's permits", async () => {
  const stage = stageOn([await startSite()]);
  const limiter = rateLimiter(stage.locks, "r", { limit: 1000, per: "1min" });
  const { grant } = await limiter.tryAcquire(800);
  stage.now += 61_000;
  await limiter.tryAcquire(1000);
  expect(await limiter.refund(grant, 600)).toEqual({ refunded: 0, remaining: 0 });
});

test.each(["refund", "reset"])(
  "a grant after a %s is a new one, though the clock stands still",
  async (call) => {
    const limiter = rateLimiter(stageOn([await startSite()]).locks, "r", RATE);
    const { grant } = await limiter.tryAcquire(5);
    await (call === "reset" ? limiter.reset() : limiter.refund(grant));
    await limiter.tryAcquire(5);
    expect(await limiter.refund(grant)).toEqual({ refunded: 0, remaining: 0 });
  },
);

test("a grant that is damaged or another limiter's is refused unsent, but another limit may refund it", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", RATE);
  const { grant } = await limiter.tryAcquire(2);
  const others = [
    rateLimiter(locks, "s", RATE),
    rateLimiter(locks, "r", { ...RATE, per: "2h" }),
    rateLimiter(site.locks({ prefix: "other" }), "r", RATE),
  ];
  for (const other of others) expect(await failure(other.refund(grant))).toMatchObject(invalid("grant"));
  for (const damaged of [grant.slice(0, -1), grant.replace(/\.\d/, ".2"), "", { grant }])
    expect(await failure(limiter.refund(damaged))).toMatchObject(invalid("grant"));
  expect(site.count("rateRefund")).toBe(0);
  const raised = rateLimiter(site.locks(), "r", { limit: 9, per: "60min" });
  expect(await raised.refund(grant)).toEqual({ refunded: 2, remaining: 9 });
});

test("peek stores nothing, a refund is one request, and every key that they leave expires", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", RATE);
  await limiter.peek();
  expect(await site.command("DBSIZE")).toBe(0);
  const { grant } = await limiter.tryAcquire(3);
  const before = site.requests.length;
  await limiter.refund(grant, 1);
  expect(site.requests).toHaveLength(before + 1);
  for (const key of await site.command("KEYS", "*"))
    expect(await site.command("PTTL", key)).toBeGreaterThan(0);
});

test.each([loseRequest, loseReply, deliverTwice])(
  "several callers each refund once, and together no more than the grant, under $name",
  async (fault) => {
    const { site, locks } = await setUp();
    const open = (client) => rateLimiter(client, "r", { limit: 9, per: "1h" });
    site.harm("rateAcquire", fault);
    const { grant } = await open(locks).tryAcquire(5);
    await open(locks).tryAcquire(4);
    site.harm("rateRefund", fault);
    const refunds = await Promise.all(range(4).map(() => open(site.locks()).refund(grant, 2)));
    expect(refunds.map(({ refunded }) => refunded).sort()).toEqual([0, 1, 2, 2]);
    expect(await open(locks).peek()).toMatchObject({ remaining: 5 });
  },
);

test("a crowd that takes and refunds gets every permit back", async () => {
  const { locks } = await setUp();
  const limiter = rateLimiter(locks, "r", { limit: 40, per: "1h" });
  const grants = await Promise.all(range(40).map(async () => (await limiter.tryAcquire()).grant));
  const shuffled = range(40).map((index) => grants[(index * 17) % 40]);
  expect(await Promise.all(shuffled.map(limiter.refund))).toMatchObject(
    range(40).map(() => ({ refunded: 1 })),
  );
  expect(await limiter.peek()).toMatchObject({ remaining: 40 });
});

test.each([1000, 120_000])(
  "a late reset whose caller gave up spares later grants after %i ms",
  async (lateMs) => {
    const { site, locks, clock } = await setUpSimulated();
    const limiter = rateLimiter(locks, "r", RATE);
    await limiter.reset();
    await limiter.tryAcquire();
    const late = holdBack(loseRequest);
    for (const fault of [late, loseRequest, loseRequest]) site.harm("rateReset", fault);
    expect(await failure(limiter.reset())).toMatchObject({ reason: "unreachable" });
    await limiter.reset();
    await clock.pass(lateMs);
    await limiter.tryAcquire(3);
    await late.deliver();
    expect(await limiter.peek()).toMatchObject({ remaining: 2 });
  },
);

test("a copy of a partial refund gives nothing more, however late in the window it lands", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const limiter = rateLimiter(locks, "r", RATE);
  const { grant } = await limiter.tryAcquire(5);
  await limiter.refund(grant, 1);
  const late = holdBack(loseRequest);
  site.harm("rateRefund", late);
  await limiter.refund(grant, 1);
  await clock.pass(3_000_000);
  await late.deliver();
  expect(await limiter.peek()).toMatchObject({ remaining: 2 });
});

/** Fills a log with grants of one permit each, apart from the one that it returns, which has three. */
async function crowdedLog({ older, newer, firstTotal = 0 }) {
  const site = await startSite();
  const stage = stageOn([site], { prefix: "edgelock" });
  const limiter = rateLimiter(stage.locks, "r", { limit: older + 3 + newer, per: "1h" });
  const total = (count) => (firstTotal + count) % 1e15;
  async function seed(count, before, at) {
    const scored = range(count).flatMap((n) => [
      String(at + n),
      `${total(before + n)} ${total(before + n + 1)}`,
    ]);
    for (let first = 0; first < scored.length; first += 4000)
      await site.command("ZADD", "edgelock:rate:{r}:3600000", ...scored.slice(first, first + 4000));
  }
  await seed(older, 0, (stage.now - 1000) * 1000);
  const { grant } = await limiter.tryAcquire(3);
  await seed(newer, older + 3, stage.now * 1000 + 1);
  stage.now += 1000;
  return { site, limiter, grant, stage };
}

test.runIf(isRealRedis).each([
  { older: 25_000, newer: 26_000 },
  { older: 26_000, newer: 25_000 },
  { older: 4, newer: 9, firstTotal: 1e15 - 5 },
  { older: 9, newer: 4, firstTotal: 1e15 - 10 },
])("a refund between $older and $newer grants leaves each of them counted", async (sides) => {
  const { limiter, grant, stage } = await crowdedLog(sides);
  expect(await limiter.refund(grant, 1)).toEqual({ refunded: 1, remaining: 1 });
  expect(await limiter.refund(grant)).toEqual({ refunded: 2, remaining: 3 });
  expect(await limiter.peek()).toMatchObject({ remaining: 3 });
  stage.now += 3_598_500;
  expect(await limiter.peek()).toMatchObject({ remaining: 3 + sides.older });
});

test.runIf(isRealRedis).each([
  { older: 2000, newer: 2001, requests: 1 },
  { older: 2001, newer: 2000, requests: 1 },
  { older: 2001, newer: 2002, requests: 2 },
  { older: 2002, newer: 2001, requests: 2 },
  { older: 5000, newer: 4500, requests: 3 },
])("a refund between $older and $newer grants is done in $requests short scripts", async (sides) => {
  const { limiter, grant, stage } = await crowdedLog(sides);
  stage.sent.length = 0;
  expect(await limiter.refund(grant)).toEqual({ refunded: 3, remaining: 3 });
  expect(stage.sent).toHaveLength(sides.requests);
  expect(await limiter.peek()).toMatchObject({ remaining: 3 });
});

test.runIf(isRealRedis).each([
  { older: 2500, newer: 3000 },
  { older: 3000, newer: 2500 },
])("a refund that is cut off between $older and $newer grants frees nothing early", async (sides) => {
  const { site, limiter, grant, stage } = await crowdedLog(sides);
  const { command } = site;
  let requests = 0;
  site.command = (...sent) =>
    requests++ > 0 ? Promise.reject(new Error("ERR DB capacity quota exceeded")) : command(...sent);
  expect(await failure(limiter.refund(grant))).toMatchObject({ reason: "quota" });
  site.command = command;
  expect(await limiter.tryAcquire()).toMatchObject({ allowed: false });
  stage.now += 3_600_000;
  expect(await limiter.peek()).toMatchObject({ remaining: sides.older + 3 + sides.newer });
});

test.runIf(isRealRedis)(
  "deep in a huge log a refund gives nothing, and reset goes on to the end",
  async () => {
    const { limiter, grant } = await crowdedLog({ older: 25_001, newer: 25_001 });
    expect(await limiter.refund(grant)).toEqual({ refunded: 0, remaining: 0 });
    await limiter.reset();
    expect(await limiter.peek()).toMatchObject({ remaining: 50_005 });
  },
);
