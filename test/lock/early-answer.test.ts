import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, holdersOf, invalid, lostBecause, sleep } from "../support/helpers.js";

test.each(["withLock", "tryWithLock"])(
  "%s answers after one round trip, and gives the release to waitUntil",
  async (call) => {
    const { locks, clock } = await setUpSimulated({ roundTripMs: 100 });
    const kept = [];
    await locks[call]("a", () => 1, { awaitRelease: false, waitUntil: (promise) => kept.push(promise) });
    expect(clock.now()).toBe(100);
    await Promise.all(kept);
    expect(clock.now()).toBe(200);
    expect(await holdersOf(locks, "a")).toEqual([]);
  },
);

test("a loss that is known is still thrown, and one that only Redis knows is an event", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  const options = { awaitRelease: false, ttl: "1s" };
  expect(await failure(locks.withLock("a", () => sleep(2000), options))).toMatchObject(lostBecause("lapsed"));
  expect(await locks.withLock("b", ({ token }) => locks.forceRelease("b", { token }), options)).toBe(true);
  await sleep(100);
  expect(site.events.at(-1)).toMatchObject({ type: "lost", name: "b", reason: "forced" });
});

test("no other call takes it", async () => {
  const { locks } = await setUpSimulated();
  const options = { awaitRelease: false };
  for (const call of [locks.acquire("a", options), locks.once("a", () => 1, options)].map(failure)) {
    expect(await call).toMatchObject(invalid("awaitRelease"));
  }
});
