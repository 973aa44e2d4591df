import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import {
  aborted,
  failure,
  gate,
  holdersOf,
  invalid,
  lostBecause,
  range,
  sleep,
  until,
} from "../support/helpers.js";
import { setUp } from "../support/site.js";
import { lineUp } from "../support/waiters.js";

const READ = { mode: "read" };

test("readers share, each with its own expiry", async () => {
  const { locks } = await setUpSimulated();
  const brief = await locks.acquire("a", { ...READ, ttl: 300 });
  const long = await locks.acquire("a", READ);
  await aborted(brief.signal);
  await until(async () =>
    expect(await holdersOf(locks, "a")).toMatchObject([{ token: long.token, mode: "read" }]),
  );
  expect(await locks.tryAcquire("a")).toBeNull();
  await long.release();
  expect(await locks.tryAcquire("a")).not.toBeNull();
});

test("a waiting writer holds back later readers", async () => {
  const { site, locks } = await setUp();
  const reader = await locks.acquire("a", READ);
  const { order, done } = await lineUp(site, "a", [{ fair: true }, READ]);
  expect(await locks.tryAcquire("a", READ)).toBeNull();
  await reader.release();
  await done;
  expect(order).toEqual([0, 1]);
});

test("readers next to each other in the queue enter together", async () => {
  const { site, locks } = await setUp();
  const writer = await locks.acquire("a");
  const leave = gate();
  const callers = [READ, READ, READ, {}, READ].map((options) => ({ ...options, fair: true }));
  const { order, done } = await lineUp(site, "a", callers, () => leave.opened);
  await writer.release();
  await expect.poll(() => order.toSorted()).toEqual([0, 1, 2]);
  expect(await locks.inspect("a")).toMatchObject({ holders: [READ, READ, READ], waiters: 2 });
  leave.open();
  await done;
  expect(order.slice(3)).toEqual([3, 4]);
});

test("a downgraded lease can be kept for three leases, open to readers and closed to writers", async () => {
  const { locks } = await setUpSimulated();
  const lease = await locks.acquire("a", { ttl: "1s" });
  await lease.downgrade();
  for (const _ of range(15)) {
    await lease.checkpoint();
    await sleep(200);
  }
  expect(await holdersOf(locks, "a")).toMatchObject([{ token: lease.token, mode: "read" }]);
  expect(await locks.tryAcquire("a")).toBeNull();
  expect(await locks.tryAcquire("a", READ)).not.toBeNull();
});

test("a downgrade lets no waiting writer in", async () => {
  const { site, locks } = await setUpSimulated();
  const lease = await locks.acquire("a");
  const { order, done } = await lineUp(site, "a", [{}]);
  await lease.downgrade();
  await lease.downgrade();
  await sleep(300);
  expect(order).toEqual([]);
  await lease.release();
  await done;
});

test("a lost lease cannot be downgraded", async () => {
  const { locks } = await setUp();
  const lease = await locks.acquire("a");
  await locks.forceRelease("a", { token: lease.token });
  expect(await failure(lease.downgrade())).toMatchObject(lostBecause("forced"));
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("an upgrade is refused at once, also after a downgrade", async () => {
  const { locks, site } = await setUp();
  const reader = await locks.acquire("a", READ);
  const downgraded = await locks.acquire("b");
  await downgraded.downgrade();
  site.requests.length = 0;
  expect(await failure(locks.acquire("a", { reenter: reader }))).toMatchObject(invalid("mode"));
  expect(await failure(locks.acquire("b", { reenter: downgraded }))).toMatchObject(invalid("mode"));
  expect(site.requests).toEqual([]);
});
