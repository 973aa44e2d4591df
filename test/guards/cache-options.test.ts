import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, unavailable } from "../support/faults.js";
import { failure, invalid, sleep, UNAVAILABLE } from "../support/helpers.js";

async function setUpCache(options) {
  const { site, locks, clock } = await setUpSimulated();
  const get = (value, more) =>
    locks.singleFlight("k", () => sleep(1000).then(() => value?.call?.() ?? value), { ...options, ...more });
  const meanwhile = (value, more) => sleep(100).then(() => get(value, more));
  return { site, locks, clock, get, meanwhile };
}

test("`cacheFor` may come from the value, and a life that is over is not cached", async () => {
  const { get, meanwhile } = await setUpCache({ cacheFor: (seconds) => `${seconds - 60}s` });
  expect([
    await get(90),
    await sleep(29_000).then(() => get(1)),
    await sleep(2000).then(() => get(30)),
  ]).toEqual([90, 90, 30]);
  expect(await Promise.all([get(60), meanwhile(1)])).toEqual([60, 60]);
  expect(await failure(get(5, { cacheFor: (seconds) => seconds }))).toMatchObject(invalid("cacheFor"));
});

test("`staleFor` serves the expired value to others while one caller reloads, also past a failure", async () => {
  const { get, meanwhile } = await setUpCache({ cacheFor: "1min", staleFor: "5min" });
  await get(new Date(1)).then(() => sleep(200_000));
  const stale = await Promise.all([get(() => JSON.parse("{")), meanwhile("other")]);
  expect(stale).toEqual([new Date(1), new Date(1)]);
  expect(
    await Promise.all([get("v2"), meanwhile("other"), meanwhile("other", { staleFor: undefined })]),
  ).toEqual(["v2", new Date(1), "v2"]);
  await sleep(361_000);
  expect(await Promise.all([get("v3"), meanwhile("other")])).toEqual(["v3", "v3"]);
});

test.each([0, 70_000])("but never after `invalidate`, %i ms after the load", async (ms) => {
  const { locks, get, meanwhile } = await setUpCache({ cacheFor: "1min", staleFor: "5min" });
  await get("v1").then(() => sleep(ms));
  expect(await locks.invalidate("k")).toBe(true);
  expect(await Promise.all([get("v2"), meanwhile("other")])).toEqual(["v2", "v2"]);
});

test('`onUnavailable: "load"` loads soon in an outage, but hides neither a wrong token nor the load\'s own error', async () => {
  const { site, locks, clock, get, meanwhile } = await setUpCache({
    cacheFor: "1min",
    onUnavailable: "load",
  });
  sleep(200).then(() => site.harm("*", unavailable, Infinity));
  const [, waited] = await Promise.all([
    get("first"),
    meanwhile("waiter").then((value) => [value, clock.now() < 2000]),
  ]);
  expect(waited).toEqual(["waiter", true]);
  expect(await failure(get("v1", { onUnavailable: undefined }))).toMatchObject(UNAVAILABLE);

  await site.reset();
  let loads = 0;
  const load = () => ++loads && site.harm("acquire", unavailable, 3) === undefined && locks.acquire("a");
  expect(
    await failure(locks.singleFlight("other", load, { cacheFor: "1s", onUnavailable: "load" })),
  ).toMatchObject(UNAVAILABLE);
  expect(loads).toBe(1);
  site.harm("*", answer(401, { error: "WRONGPASS" }));
  expect(await failure(get("v1"))).toMatchObject({ reason: "auth" });
});

test.each([
  ["is not to be cached", () => "bad"],
  ["cannot be stored", () => () => {}],
  ["makes `cacheFor` throw", () => "unknown"],
])("a value that %s leaves the stale value in place", async (_, load) => {
  const { locks } = await setUpSimulated();
  const options = { cacheFor: (value) => ({ good: "1s", newer: "1s", bad: "0s" })[value], staleFor: "1min" };
  const get = (each) => locks.singleFlight("k", each, options);
  await get(() => "good");
  await sleep(2000);
  await Promise.allSettled([get(load)]);
  const reload = get(() => sleep(500, "newer"));
  expect(await sleep(100).then(() => get(expect.unreachable))).toBe("good");
  await reload;
});

test("a value that is not to be cached goes to its waiters, and is never served as stale", async () => {
  const { locks } = await setUpSimulated();
  const get = (load) => locks.singleFlight("k", load, { cacheFor: () => "0s", staleFor: "1min" });
  expect(await Promise.all([get(() => sleep(100, "bad")), get(expect.unreachable)])).toEqual(["bad", "bad"]);
  expect(await Promise.all([get(() => sleep(100, "next")), get(expect.unreachable)])).toEqual([
    "next",
    "next",
  ]);
});
