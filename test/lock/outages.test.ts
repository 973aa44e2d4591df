import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated, useClock } from "../support/clock.js";
import { answer, hang, loseRequest, unavailable } from "../support/faults.js";
import { failure, holdersOf, range, sleep, UNAVAILABLE } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";
import { isRealRedis, setUp } from "../support/site.js";

function awayFor(sites, ms, fault = unavailable) {
  for (const site of sites) site.harm("*", fault, Infinity);
  sleep(ms).then(() => sites.map((site) => site.heal()));
}

test.each(KINDS)(
  "$kind: a release that meets a short outage frees the lock soon, and keeps no caller",
  async (kind) => {
    const { within, sites, rivalTries, clock, events } = await setUpKind(kind, {
      simulated: { roundTripMs: 20 },
    });
    const kept = [];
    await within(() => awayFor(sites, 300), { waitUntil: (promise) => kept.push(promise) });
    expect(clock.now()).toBeLessThan(400);
    await Promise.all(kept);
    expect(clock.now()).toBeLessThan(2000);
    expect(await rivalTries()).not.toBeNull();
    expect(events.filter(({ type }) => type === "released")).toHaveLength(1);
  },
);

test.each([
  ["release", (locks) => locks.withLock("a", () => 1, { ttl: "1h" })],
  ["complete", (locks) => locks.once("a", () => "x".repeat(100_000))],
])("a %s is tried 15 times within 30 s, and reported once", async (script, call) => {
  const { site, locks } = await setUpSimulated();
  site.harm(script, unavailable, Infinity);
  await call(locks);
  await sleep(30_000);
  expect(site.count(script)).toBe(15);
  await sleep(60_000);
  expect(site.count(script) > 15, "only a record is tried for longer").toBe(script === "complete");
  expect(site.events.filter(({ type }) => type === "error")).toHaveLength(1);
});

test("retries end once the holder's own second release has got through", async () => {
  const { site, locks } = await setUpSimulated();
  const lease = await locks.acquire("a");
  site.harm("release", unavailable, 3);
  await failure(lease.release()).then(lease.release);
  await sleep(30_000);
  expect(site.count("release")).toBe(4);
});

test("work that ends during an outage of 10 s is recorded, and does not run again", async () => {
  const { site, locks } = await setUpSimulated();
  await locks.once("k", () => awayFor([site], 10_000) ?? "paid");
  await sleep(60_000);
  expect(await locks.once("k", expect.unreachable)).toEqual({ status: "replayed", value: "paid" });
});

test.each(KINDS.flatMap((kind) => [unavailable, hang].map((fault) => ({ ...kind, fault }))))(
  "$kind: queued callers ride out an outage of 2 s",
  async ({ fault, ...kind }) => {
    const { take, others, sites } = await setUpKind(kind, { simulated: { roundTripMs: 20 } });
    const holder = await take();
    const callers = range(10).map((index) =>
      sleep(index).then(() => others.withLock(kind.name, () => index, kind.rival)),
    );
    await sleep(500).then(() => awayFor(sites, 2000, fault));
    await sleep(2500).then(holder.release);
    expect(await Promise.all(callers)).toEqual(range(10));
  },
);

test("so do calls of one tick, which have waited in memory", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  sleep(100).then(() => awayFor([site], 2000));
  const callers = range(10).map((index) => locks.withLock("a", () => sleep(50, index)));
  expect(await Promise.all(callers)).toEqual(range(10));
  expect(site.requests.length).toBeLessThan(50);
});

test("so does a guard's waiter, and an outage with no end costs a waiter its wait and few requests", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const load = () => locks.singleFlight("k", () => sleep(4000, "loaded"), { cacheFor: "1min" });
  sleep(500).then(() => awayFor([site], 2000));
  expect(await Promise.all([load(), load()])).toEqual(["loaded", "loaded"]);

  await locks.acquire("a", { ttl: "1h" });
  const [requests, startedAt] = [site.requests.length, clock.now()];
  sleep(100).then(() => site.harm("*", unavailable, Infinity));
  expect(await failure(locks.acquire("a", { wait: "1min" }))).toMatchObject(UNAVAILABLE);
  expect(Math.round((clock.now() - startedAt) / 1000)).toBe(60);
  expect(site.requests.length - requests).toBeLessThan(45);
});

test("a quorum's gate that missed a release does not keep its waiters out", async () => {
  const { sites, within, rivalTakes, clock } = await setUpKind({ name: "a", nodes: 3 }, { simulated: true });
  await within(() => sleep(100).then(() => awayFor([sites[0]], 300)));
  await sleep(400);
  await Promise.all([
    within(() => sleep(100)),
    sleep(20).then(() => rivalTakes().then((lease) => lease.release())),
  ]);
  expect(clock.now()).toBeLessThan(3000);

  sites[0].harm("*", unavailable, Infinity);
  await sleep(30_000);
  const before = sites[0].requests.length;
  await within(() => sleep(1)).then(() => sleep(30_000));
  expect(sites[0].requests.length - before, "requests to a database that stays down").toBeLessThanOrEqual(3);
});

test("a first try against a dead Redis fails fast, in 4 subrequests even with a client that retries", async () => {
  const clock = useClock();
  const fetch = vi.fn(loseRequest);
  vi.stubGlobal("fetch", fetch);
  onTestFinished(() => vi.unstubAllGlobals());
  const locks = createLocks({ redis: new Redis({ url: "http://127.0.0.1:1", token: "token" }) });
  expect(await failure(locks.acquire("a"))).toMatchObject(UNAVAILABLE);
  expect(clock.now()).toBeLessThan(500);
  expect(fetch).toHaveBeenCalledTimes(4);
  await sleep(60_000);
  expect(fetch, "with the withdrawal's retries").toHaveBeenCalledTimes(8);
});

test("a release that a full database refuses is tried again", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("release", answer(400, { error: "ERR DB capacity quota exceeded" }), 3);
  await locks.withLock("a", () => sleep(1));
  await sleep(3000);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test.runIf(isRealRedis)(
  "at maxmemory, stock Redis refuses new locks but lets old ones be freed",
  async () => {
    const { site, locks } = await setUp();
    const [reader, other, stuck] = [
      await locks.acquire("a", { mode: "read" }),
      await locks.acquire("a", { mode: "read" }),
      await locks.acquire("b"),
    ];
    await locks.singleFlight("k", () => "old", { cacheFor: "1h" });
    await site.command("CONFIG", "SET", "maxmemory", "1");
    expect(await failure(locks.acquire("c"))).toMatchObject({ ...UNAVAILABLE, reason: "quota" });
    await reader.release();
    expect([await locks.forceRelease("b", { token: stuck.token }), await locks.invalidate("k")]).toEqual([
      true,
      true,
    ]);
    expect((await locks.list()).locks).toMatchObject([{ name: "a", holders: [{ token: other.token }] }]);
    await site.command("CONFIG", "SET", "maxmemory", "0");
    expect(await locks.singleFlight("k", () => "new", { cacheFor: "1h" })).toBe("new");
  },
);
