import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, holdersOf, invalid, range, sleep } from "../support/helpers.js";
import { setUp } from "../support/site.js";
import { lineUp } from "../support/waiters.js";

test("a crowd fills the limit and never passes it", async () => {
  const { locks } = await setUpSimulated();
  let inUse = 0;
  let most = 0;
  const use = (permits) => async () => {
    inUse += permits;
    most = Math.max(most, inUse);
    await sleep(150);
    inUse -= permits;
  };
  const asked = range(16).map((index) => 1 + (index % 2));
  await Promise.all(
    asked.map((permits) => locks.withLock("a", use(permits), { limit: 4, permits, wait: "50s" })),
  );
  expect(most).toBe(4);
});

test("permits that are never released come back after their ttl", async () => {
  const { locks } = await setUpSimulated();
  await locks.acquire("a", { limit: 2, permits: 2, ttl: 300 });
  await locks.acquire("a", { limit: 2, permits: 2 });
  expect(await holdersOf(locks, "a")).toMatchObject([{ permits: 2, limit: 2 }]);
});

test("releasing a permit that had expired says so, and frees no other", async () => {
  const { locks } = await setUpSimulated();
  const expired = await locks.acquire("a", { limit: 2, ttl: 300 });
  await locks.acquire("a", { limit: 2 });
  await locks.acquire("a", { limit: 2 });
  expect(await failure(expired.release())).toMatchObject({ name: "LeaseLostError" });
  expect(await locks.tryAcquire("a", { limit: 2 })).toBeNull();
  expect(await holdersOf(locks, "a")).toHaveLength(2);
});

test("small requests do not starve a large one", async () => {
  const { site, locks } = await setUp();
  const small = await locks.acquire("a", { limit: 3 });
  const { order, done } = await lineUp(site, "a", [{ limit: 3, permits: 3, fair: true }, { limit: 3 }]);
  expect(await locks.tryAcquire("a", { limit: 3 })).toBeNull();
  await small.release();
  await done;
  expect(order).toEqual([0, 1]);
});

test.each([{}, { mode: "read" }])(
  "%j disagrees with holders whose limit is 2, until they are gone",
  async (options) => {
    const { locks } = await setUp();
    const lease = await locks.acquire("a", { limit: "2" });
    const error = await failure(locks.acquire("a", options));
    expect(error).toMatchObject(invalid("limit"));
    expect(error.message).toContain("limit is 2");
    expect(await locks.inspect("a")).toMatchObject({ holders: [{ token: lease.token }], waiters: 0 });
    await lease.release();
    await locks.acquire("a", options);
  },
);

test("a permit has no read mode to downgrade to", async () => {
  const { locks } = await setUp();
  const lease = await locks.acquire("a", { limit: 2 });
  expect(await failure(lease.downgrade())).toMatchObject(invalid("lease"));
});
