import { getEventListeners } from "node:events";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, holdersOf, range, sleep, untilWaiting } from "../support/helpers.js";
import { frozenWaiter, lineUp } from "../support/waiters.js";

test("fair waiters enter in the order they came, however long the hold", async () => {
  const { site, locks } = await setUpSimulated({ fair: true });
  const holder = await locks.acquire("a");
  const { order, done } = await lineUp(
    site,
    "a",
    range(8).map(() => ({})),
  );
  await sleep(2500);
  await holder.release();
  await done;
  expect(order).toEqual(range(8));
});

test("a try does not pass a sleeping waiter, and does not join the queue", async () => {
  const { site, locks } = await setUpSimulated();
  const holder = await locks.acquire("a");
  // Behind an old holder, a waiter sleeps long.
  await sleep(2000);
  await frozenWaiter(site, "a");
  await holder.release();
  expect(await locks.tryAcquire("a")).toBeNull();
  expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 1 });
});

test("a late waiter is passed, and keeps its place", async () => {
  const { site, locks } = await setUpSimulated();
  const holder = await locks.acquire("a");
  const late = await frozenWaiter(site, "a");
  await holder.release();
  const passer = await locks.acquire("a");
  const { order, done } = await lineUp(site, "a", [{}]);
  late.thaw();
  await sleep(100);
  await passer.release();
  const lease = await late.lease;
  expect(order).toEqual([]);
  await lease.release();
  await done;
});

test("a fair waiter is not passed until it counts as dead", async () => {
  const { site, locks } = await setUpSimulated();
  const holder = await locks.acquire("a");
  await frozenWaiter(site, "a", { fair: true });
  await holder.release();
  await locks.acquire("a");
  expect((await locks.inspect("a")).waiters).toBe(0);
});

test("a waiter that was dropped for slowness rejoins at its old place", async () => {
  const { site, locks } = await setUpSimulated({ fair: true });
  const holder = await locks.acquire("a");
  const slow = await frozenWaiter(site, "a", { fair: true });
  await untilWaiting(locks, "a", 0);
  const { order, done } = await lineUp(site, "a", [{}]);
  slow.thaw();
  await untilWaiting(locks, "a", 2);
  await holder.release();
  const lease = await slow.lease;
  expect(order).toEqual([]);
  await lease.release();
  await done;
});

test("twenty dead waiters cost one liveness window, not twenty", async () => {
  const { site, locks } = await setUpSimulated({ fair: true });
  const holder = await locks.acquire("a");
  await Promise.all(range(20).map(() => frozenWaiter(site, "a", { fair: true })));
  await holder.release();
  await locks.acquire("a", { wait: "6s" });
  expect((await locks.inspect("a")).waiters).toBe(0);
});

test("a waiter that times out leaves with its last poll", async () => {
  const { site, locks } = await setUpSimulated();
  await locks.acquire("a");
  expect(await failure(locks.acquire("a", { wait: 200 }))).toMatchObject(BUSY);
  expect((await locks.inspect("a")).waiters).toBe(0);
  expect(site.count("abandon")).toBe(0);
});

test("waiting out the default 10 s takes at most 30 requests", async () => {
  const { site, locks } = await setUpSimulated();
  await locks.acquire("a");
  expect(await failure(locks.acquire("a"))).toMatchObject(BUSY);
  expect(site.requests.length - 1).toBeLessThanOrEqual(30);
});

test("past 2,000 holders and waiters, a caller is refused at once", async () => {
  const { site, locks } = await setUpSimulated();
  const { token } = await locks.acquire("a", { mode: "read" });
  const key = "edgelock:lock:{a}";
  const [header, reader, ...rest] = (await site.command("GET", key)).split("\n");
  const readers = range(1999).map((each) => reader.replace(token, token - each));
  await site.command("SET", key, [header, readers.join(""), ...rest].join("\n"), "KEEPTTL");

  expect((await locks.acquire("a", { mode: "read" })).token).toBeGreaterThan(token);
  const refusal = await failure(locks.acquire("a", { mode: "read", wait: "1h" }));
  expect(refusal).toMatchObject({ ...BUSY, message: expect.stringContaining("2,000") });
  expect(await holdersOf(locks, "a")).toHaveLength(2000);
});

test("any number of waiters put one listener on a signal that they share, and leave none", async () => {
  const { locks } = await setUpSimulated();
  const shutdown = new AbortController();
  const { signal } = shutdown;
  await locks.acquire("a");
  await failure(locks.acquire("a", { signal, wait: 100 }));
  expect(getEventListeners(signal, "abort")).toHaveLength(0);
  const waiters = range(20).map((index) =>
    failure(locks.acquire("a", { signal, wait: index ? "10s" : 100 })),
  );
  await waiters.shift();
  expect(getEventListeners(signal, "abort")).toHaveLength(1);
  shutdown.abort();
  expect(await Promise.all(waiters)).toEqual(Array(19).fill(signal.reason));
  expect(getEventListeners(signal, "abort")).toHaveLength(0);
});
