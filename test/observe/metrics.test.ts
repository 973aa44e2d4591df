import { redisMetrics } from "edgelock/metrics";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { unavailable } from "../support/faults.js";
import { failure, range, sleep } from "../support/helpers.js";

const MINUTE = 60_000;
const TOTALS = "edgelock:metrics:{all}";
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

async function counted() {
  const { site, clock, locks: uncounted } = await setUpSimulated();
  const metrics = redisMetrics({ redis: site.client() });
  const writes = [];
  const locks = site.locks({ onEvent: (event) => writes.push(metrics.onEvent(event)) });
  const written = () => Promise.all(writes).then(() => metrics);
  const totals = async () =>
    (await (await written()).read()).map(({ wait, hold, ...counts }) => ({
      ...counts,
      waits: sum(wait.counts),
      holds: sum(hold.counts),
      heldMs: hold.sumMs,
    }));
  return { site, clock, locks, uncounted, written, totals };
}

test("a lock is one write, and a wait that ran out is timed", async () => {
  const { site, locks, totals, written } = await counted();
  await locks.withLock("a", () => failure(locks.acquire("a", { wait: "2s" })));
  expect(await totals()).toMatchObject([{ acquired: 1, busy: 1, waits: 2, holds: 1 }]);
  expect(site.count("metricsAdd")).toBe(2);
  expect((await (await written()).read())[0].wait.sumMs).toBeGreaterThanOrEqual(2000);
});

test("only singleFlight's waiters count as turned away by a guard", async () => {
  const { locks, totals } = await counted();
  await locks.once("job:1", () => locks.once("job:1", () => {}, { wait: 0 }));
  await locks.once("job:1", () => {});
  const options = { cacheFor: "1min", wait: 0 };
  await locks.singleFlight(
    "page:1",
    () => failure(locks.singleFlight("page:1", () => 1, options)).then(() => 1),
    options,
  );
  expect(await totals()).toMatchObject([
    { group: "job", acquired: 1, busy: 0, waits: 1 },
    { group: "page", acquired: 1, busy: 1 },
  ]);
});

test.each([
  ["is dead", "uncounted", "locks", () => {}, 0],
  ["finds out", "locks", "locks", (lease) => failure(lease.checkpoint()), 1],
  ["only sees its lease run out", "locks", "locks", () => sleep(30 * MINUTE), 1],
  ["alone counts", "locks", "uncounted", (lease) => failure(lease.release()), 1],
])("a forced hold counts once if its holder %s", async (_, holder, operator, then, acquired) => {
  const setting = await counted();
  const lease = await setting[holder].acquire(["a:2", "a:1"], { ttl: "20min" });
  await sleep(3000);
  for (const name of ["a:2", "a:1"]) await setting[operator].forceRelease(name, { token: lease.token });
  await then(lease);
  expect(await setting.totals()).toMatchObject([
    { acquired, lost: 1, holds: 1, heldMs: expect.closeTo(3000, -3) },
  ]);
});

test("each side of a hand-off counts once", async () => {
  const { locks, totals } = await counted();
  const ticket = await locks.withLock("a", (lease) => lease.handOff());
  await locks.resume(ticket, () => {});
  const parked = await locks.acquire("b");
  await parked.handOff();
  await locks.forceRelease("b", { token: parked.token });
  expect(await totals()).toMatchObject([
    { acquired: 2, waits: 2, holds: 2, lost: 0 },
    { acquired: 1, waits: 1, holds: 1, lost: 1 },
  ]);
});

test("holds that share a token are each granted once, and lost together", async () => {
  const { locks, totals } = await counted();
  const outer = await locks.acquire("a", { ttl: "1s" });
  const inner = [];
  for (const _ of range(2)) inner.push(await locks.acquire("a", { reenter: outer, ttl: "1s" }));
  await outer.release();
  await sleep(2000);
  for (const lease of inner) await failure(lease.release());
  expect(await totals()).toMatchObject([{ acquired: 3, waits: 3, holds: 2, lost: 1 }]);
});

test("a run that outlasts its claim and is still recorded counts once", async () => {
  const { locks, totals } = await counted();
  await locks.once("a", () => sleep(2000), { ttl: "1s", heartbeat: false });
  expect(await totals()).toMatchObject([{ acquired: 1, holds: 1, lost: 1 }]);
});

test("a failed look-up makes no group", async () => {
  const { site, locks, totals } = await counted();
  site.harm("*", unavailable, Infinity);
  await failure(locks.inspect("typed"));
  await failure(locks.list({ prefix: "typed" }));
  site.heal();
  await locks.withLock("a", () => {});
  expect(await totals()).toMatchObject([{ group: "a", redisErrors: 0 }]);
});

test("a group that has turned slow stands out from its past", async () => {
  const { locks, written } = await counted();
  for (const name of ["cart:1", "stock:1", "stock:2"]) await locks.withLock(name, () => {});
  await sleep(10 * MINUTE);
  for (const _ of range(4)) await locks.withLock("stock:1", () => sleep(20_000));
  const metrics = await written();

  const { now, from, groups } = await metrics.recent();
  expect(groups).toMatchObject([
    { group: "cart", perSecond: 0, hold: { count: 0, p50Ms: null } },
    {
      group: "stock",
      perSecond: 4 / ((now - from) / 1000),
      hold: { count: 4, p50Ms: expect.closeTo(20_000, -4), p99Ms: expect.closeTo(20_000, -4) },
    },
  ]);
  const hour = await metrics.series({ group: "stock" });
  const perMinute = hour.points.map(({ acquired }) => acquired);
  expect([perMinute.length, sum(perMinute.slice(0, -5)), sum(perMinute.slice(-5))]).toEqual([60, 2, 4]);
  expect(hour.points.at(-1).at).toBe(now - (now % MINUTE));
  const end = await metrics.series({ group: "stock", steps: 5 });
  expect(end.points.map(({ acquired }) => acquired)).toEqual(perMinute.slice(-5));
  await expect(metrics.series({ range: "day", steps: 25 })).rejects.toMatchObject({ argument: "steps" });
  expect(sum((await metrics.series({ range: "day" })).points.map(({ acquired }) => acquired))).toBe(7);
});

test("the history keeps a day, and then expires", async () => {
  const { site, locks, written } = await counted();
  for (const _ of range(60)) {
    await sleep(30 * MINUTE);
    await locks.withLock("a", () => {});
  }
  const { points } = await (await written()).series({ range: "day" });
  expect(points.slice(0, -1).map(({ acquired }) => acquired)).toEqual(Array(23).fill(2));
  expect((await site.command("HGET", `${TOTALS}:history`, "a")).match(/\n/g).length).toBeLessThan(28);
  await sleep(1441 * MINUTE);
  expect(await site.command("KEYS", "*")).toEqual([TOTALS]);
});

test("deleting the totals resets the history too", async () => {
  const { site, locks, written } = await counted();
  for (const name of ["a", "a", "b"]) await locks.withLock(name, () => sleep(MINUTE), { ttl: "2min" });
  const metrics = await written();
  await site.command("DEL", TOTALS);
  expect((await metrics.recent()).groups).toEqual([]);
  await locks.withLock("a", () => {});
  await written();
  expect((await metrics.series()).points.map(({ acquired }) => acquired).filter(Boolean)).toEqual([1]);
  expect(await site.command("HKEYS", `${TOTALS}:history`)).toEqual(["a"]);
});

test("a percentile is within a quarter of the truth, from a millisecond to a day", async () => {
  const { site } = await setUpSimulated();
  const metrics = redisMetrics({ redis: site.client() });
  for (const round of range(3)) {
    await site.command("DEL", TOTALS);
    const times = range(45).map((index) => Math.round(1.5 ** (index + round / 3)));
    for (const heldMs of times)
      await metrics.onEvent({ type: "released", kind: "lock", name: String(heldMs), heldMs });
    for (const { group, hold } of (await metrics.recent()).groups)
      expect(Math.abs(hold.p50Ms / group - 1), `the error at ${group} ms`).toBeLessThanOrEqual(0.25);
  }
});

test("times that were counted only in wide buckets are still estimated, or said to be over the last", async () => {
  const { site } = await setUpSimulated();
  const minute = Math.floor(Date.now() / MINUTE);
  await site.command("HSET", TOTALS, "a", `hold:30000=2 hold:more=1 minute=${minute}`);
  await site.command("HSET", `${TOTALS}:history`, "a", `${minute} \n`);
  const { groups } = await redisMetrics({ redis: site.client() }).recent();
  expect(groups[0].hold).toEqual({ count: 3, p50Ms: 25_000, p99Ms: 300_000, over: ["p99Ms"] });
});
