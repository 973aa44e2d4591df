import { LockError } from "edgelock";
import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { holdBack, loseReply } from "../support/faults.js";
import { failure, invalid, range, sleep } from "../support/helpers.js";

/** A source whose loads take `ms`, and give what `answer` makes of the time at which they began. */
async function setUpSource(ms, answer = (beganAt) => beganAt) {
  const { site, locks, clock } = await setUpSimulated({ roundTripMs: 20 });
  const source = { loads: 0, running: 0, mostAtOnce: 0 };
  async function load() {
    const beganAt = clock.now();
    source.loads++;
    source.mostAtOnce = Math.max(source.mostAtOnce, ++source.running);
    await sleep(ms);
    source.running--;
    return answer(beganAt);
  }
  return { site, locks, clock, source, get: () => locks.singleFlight("k", load, { cacheFor: "1min" }) };
}

test("callers that each invalidate and then load never load at once", async () => {
  const { locks, clock, source, get } = await setUpSource(600);
  const refresh = async (index) => {
    await sleep(80 * index).then(() => locks.invalidate("k"));
    const askedAt = clock.now();
    expect(await get()).toBeGreaterThanOrEqual(askedAt - 20);
  };
  await Promise.all(range(5).map(refresh));
  expect(source).toMatchObject({ mostAtOnce: 1, loads: 2 });
});

test("under constant invalidation, every caller gets a fresh enough value within about two loads", async () => {
  const { locks, clock, source, get } = await setUpSource(300);
  let invalidatedFrom = 0;
  const invalidate = async (index) => {
    const startedAt = await sleep(250 * index).then(clock.now);
    await locks.invalidate("k");
    invalidatedFrom = startedAt;
  };
  const call = async (index) => {
    const [askedAt, oldestAllowed] = await sleep(20 * index).then(() => [clock.now(), invalidatedFrom]);
    expect(await get()).toBeGreaterThanOrEqual(oldestAllowed);
    return clock.now() - askedAt;
  };
  const [waits] = await Promise.all([Promise.all(range(300).map(call)), ...range(30).map(invalidate)]);
  expect(Math.max(...waits)).toBeLessThan(1000);
  expect(source.mostAtOnce).toBe(1);
});

test("an invalidated load goes to those who asked before, and is not cached", async () => {
  const { locks, source, get } = await setUpSource(600);
  const early = Promise.all(range(3).map(get));
  expect(await sleep(100).then(() => locks.invalidate("k"))).toBe(true);
  expect([new Set(await early).size, source.loads]).toEqual([1, 1]);
  await get();
  expect(source.loads).toBe(2);
});

test("invalidate says whether it dropped anything, and a repeat of it drops no newer value", async () => {
  const { site, locks, source, get } = await setUpSource(10);
  await locks.once("k", () => 1);
  expect(await locks.invalidate("k")).toBe(false);
  await get();
  const late = holdBack(loseReply);
  site.harm("invalidate", late);
  expect([await locks.invalidate("k"), await locks.invalidate("k")]).toEqual([true, false]);
  await get().then(late.deliver).then(get);
  expect(source.loads).toBe(2);
});

test("ten callers get equal values with a Date from one load", async () => {
  const { source, get } = await setUpSource(100, () => ({ at: new Date(5) }));
  expect(await Promise.all(range(10).map(get))).toEqual(Array(10).fill({ at: new Date(5) }));
  expect(source.loads).toBe(1);
});

test("a value that cannot be stored is loaded once for its crowd", async () => {
  const { source, get } = await setUpSource(100, () => new (class Row {})());
  expect(await Promise.all(range(10).map(() => failure(get())))).toMatchObject(
    Array(10).fill(invalid("value")),
  );
  expect(source.loads).toBe(1);
});

test.each([0, 60])(
  "a failing source is tried twice for twelve callers %i ms apart, and then afresh",
  async (gapMs) => {
    let isDown = true;
    const { source, get } = await setUpSource(500, () => (isDown ? JSON.parse("{") : "up"));
    const errors = await Promise.all(range(12).map((index) => failure(sleep(gapMs * index).then(get))));
    expect(source.loads).toBe(2);
    const told = errors.filter((error) => error instanceof LockError);
    expect(told).toMatchObject(
      Array(10).fill({ name: "LoadFailedError", message: expect.stringContaining("failed") }),
    );
    isDown = false;
    expect(await get()).toBe("up");
  },
);

describe("a load inside another", () => {
  const get = (locks, key, load) => locks.singleFlight(key, load, { cacheFor: "1min" });

  test.each([2, 3])("fails in time if %i loads need each other in a ring", async (count) => {
    const { site, clock } = await setUpSimulated({ roundTripMs: 20 });
    const need = (locks, index) =>
      get(locks, `k${index % count}`, () => sleep(100).then(() => need(locks, index + 1)));
    const errors = await Promise.all(range(count).map((index) => failure(need(site.locks(), index))));
    for (const error of errors) expect(error).toBeInstanceOf(LockError);
    expect(clock.now()).toBeLessThan(45_000);
  });

  test("is busy at once with that load's own key", async () => {
    const { locks, clock } = await setUpSimulated();
    const error = await failure(get(locks, "k", () => get(locks, "k", expect.unreachable)));
    expect(error).toMatchObject({ name: "LockBusyError", message: expect.stringContaining("enclosing run") });
    expect(clock.now()).toBeLessThan(1000);
  });

  test("still waits for a slow load that was under way", async () => {
    const { locks } = await setUpSimulated();
    get(locks, "rates", () => sleep(100_000, 7));
    await sleep(100);
    expect(await get(locks, "page", () => get(locks, "rates", expect.unreachable))).toBe(7);
  });
});
