import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, holdersOf, range, sleep } from "../support/helpers.js";

test("the smallest limit among the holders and the caller applies, and is stored first", async () => {
  const { locks } = await setUpSimulated();
  const take = (limit) => locks.tryAcquire("a", { limit });
  await take(5);
  const small = await take(3);
  await take(4);
  expect((await holdersOf(locks, "a")).map(({ limit }) => limit)).toEqual([3, 4, 5]);
  expect(await take(5)).toBeNull();
  await small.release();
  expect([await take(2), await take(5), await take(5), await take(5)].map(Boolean)).toEqual([
    false,
    true,
    true,
    false,
  ]);
});

test("a smaller limit also applies in a crowd", async () => {
  const { locks } = await setUpSimulated();
  for (const _ of range(60)) await locks.acquire("a", { limit: 100 });
  const takes = [];
  for (const limit of [60, 62, 100, 100]) takes.push(await locks.tryAcquire("a", { limit }));
  expect(takes.map(Boolean)).toEqual([false, true, true, false]);
});

test("later callers cannot starve a waiter with a smaller limit", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  const stream = Promise.all(
    range(80).map((index) =>
      sleep(50 * index).then(() => site.locks().withLock("a", () => sleep(300), { limit: 10 })),
    ),
  );
  await sleep(1000);
  expect(await locks.withLock("a", () => holdersOf(locks, "a"), { limit: 1, wait: "1500ms" })).toHaveLength(
    1,
  );
  await stream;
});

test("tryWithLock says whether it ran, and throws a busy error from inside as it is", async () => {
  const { locks, clock } = await setUpSimulated();
  expect(await locks.tryWithLock("a", () => null)).toEqual({ status: "ran", value: null });
  await locks.acquire("a", { ttl: "1s" });
  expect([await locks.tryWithLock("a", expect.unreachable), clock.now() < 100]).toEqual([
    { status: "busy" },
    true,
  ]);
  expect(await failure(locks.tryWithLock("b", () => locks.acquire("a", { wait: 0 })))).toMatchObject({
    ...BUSY,
    lock: "a",
  });
  expect(await locks.tryWithLock("a", () => 1, { wait: "2s" })).toEqual({ status: "ran", value: 1 });
});
