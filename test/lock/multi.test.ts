import { expect, test } from "vitest";
import { hangReply } from "../support/faults.js";
import { failure, holdersOf, lostBecause, range, sleep, untilWaiting } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const holdersOfEach = (locks, names) => Promise.all(names.map((name) => holdersOf(locks, name)));

test("ten free names are granted with no wait, in two requests, whatever their order or repeats", async () => {
  const { locks, site } = await setUp();
  const names = [...range(10), 3, 3].map((index) => `account:${9 - index}`);
  await locks.withLock(names, () => {}, { wait: 0 });
  expect(site.requests).toEqual(["acquire", "release"]);
});

test("one busy name means that none is taken", async () => {
  const { locks } = await setUp();
  await locks.acquire("b");
  expect(await locks.tryAcquire(["a", "b", "c"], { wait: 100 })).toBeNull();
  expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 0 });
  expect(await locks.inspect("c")).toEqual({ holders: [], waiters: 0 });
});

test("its token is above every earlier one on each name", async () => {
  const { locks, site } = await setUp();
  const farAhead = Date.now() * 1000 + 3_600_000_000;
  await site.command("SET", "edgelock:lock:{b}", `v1 ${farAhead} 0 \n\n\n`);
  const both = await locks.acquire(["a", "b"]);
  await both.release();
  expect(both.token).toBeGreaterThan(farAhead);
  expect((await locks.acquire("a")).token).toBeGreaterThan(both.token);
});

test("all three names are freed when the reply is lost and the caller aborts", async () => {
  const { locks, site } = await setUp();
  site.harm("acquire", hangReply);
  const caller = new AbortController();
  const asked = failure(locks.acquire(["a", "b", "c"], { signal: caller.signal }));
  await expect.poll(() => holdersOf(site.locks(), "c")).toHaveLength(1);
  caller.abort();
  await asked;
  expect(await holdersOfEach(locks, ["a", "b", "c"])).toEqual([[], [], []]);
});

test.each([false, true])("a waiter for [a, b] lets a's holder take b (fair: %s)", async (fair) => {
  const { locks } = await setUp();
  const a = await locks.acquire("a");
  const both = locks.acquire(["a", "b"], { wait: "50s", fair });
  await untilWaiting(locks, "b", 1);
  const b = await locks.acquire("b", { wait: 0 });
  await Promise.all([a.release(), b.release()]);
  expect((await both).token).toBeGreaterThan(b.token);
});

test("transfers in both directions all finish", async () => {
  const { locks } = await setUp();
  const balances = { a: 100, b: 100 };
  const transfer = async (from, to) => {
    const seen = { ...balances };
    await sleep(2);
    Object.assign(balances, { [from]: seen[from] - 1, [to]: seen[to] + 1 });
  };
  const pairs = range(21).map((index) => (index % 2 ? ["b", "a"] : ["a", "b"]));
  await Promise.all(pairs.map((pair) => locks.withLock(pair, () => transfer(...pair), { wait: "50s" })));
  expect(balances).toEqual({ a: 99, b: 101 });
});

test("callers that keep each name busy do not starve a waiter for both", async () => {
  const { site, locks } = await setUp();
  let isServed = false;
  const keepBusy = async (name) => {
    while (!isServed) await site.locks().withLock(name, () => sleep(30), { wait: "50s" });
  };
  const crowd = ["a", "a", "b", "b"].map(keepBusy);
  await untilWaiting(locks, "b", 1);
  const served = locks.withLock(["a", "b"], () => "served", { wait: "30s" });
  await served.finally(() => {
    isServed = true;
  });
  expect(await served).toBe("served");
  await Promise.all(crowd);
});

test("losing one name loses the lease, and the others are not extended", async () => {
  const { locks } = await setUp();
  const lease = await locks.acquire(["a", "b"], { ttl: "20s" });
  await locks.forceRelease("b", { token: lease.token });
  expect(await failure(lease.checkpoint("1h"))).toMatchObject(lostBecause("forced"));
  expect((await holdersOf(locks, "a"))[0].remainingMs).toBeLessThanOrEqual(20_000);
  expect(await failure(lease.release())).toMatchObject(lostBecause("forced"));
  expect(await holdersOfEach(locks, ["a", "b"])).toEqual([[], []]);
});
