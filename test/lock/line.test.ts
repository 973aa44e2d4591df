/** The callers of one client wait for an exclusive lock in memory. */
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, hang, unavailable } from "../support/faults.js";
import { failure, holdersOf, range, sleep, UNAVAILABLE } from "../support/helpers.js";

const setUpLine = () => setUpSimulated({ roundTripMs: 20 });

test("callers that arrive at different times take one request each, in order", async () => {
  const { site, locks } = await setUpLine();
  const order = [];
  const call = (index) => sleep(index).then(() => locks.withLock("a", () => sleep(20, order.push(index))));
  await Promise.all(range(100).map(call));
  expect(order).toEqual(range(100));
  expect(site.requests).toHaveLength(101);
});

test("only the first waiter asks Redis about another process's hold", async () => {
  const { site, locks } = await setUpLine();
  const held = await site.locks().acquire("a");
  const calls = range(10).map((index) => sleep(index).then(() => locks.withLock("a", () => index)));
  await sleep(1000);
  expect((await locks.inspect("a")).waiters).toBe(1);
  await held.release();
  expect(await Promise.all(calls)).toEqual(range(10));
});

test("the first waiter notices that a hung holder in its own process was forced out", async () => {
  const { site, locks, clock } = await setUpLine();
  locks.withLock("a", hang);
  const waiter = sleep(5).then(() => locks.withLock("a", clock.now));
  await sleep(1000);
  await site.locks().forceRelease("a", { token: (await holdersOf(locks, "a"))[0].token });
  expect(await waiter).toBeLessThan(2000);
});

test("a line that is held up by one of its own is noted as stuck", async () => {
  const { site, locks } = await setUpLine();
  const calls = range(5).map((index) => locks.withLock("a", () => index || sleep(5000)));
  await sleep(4000);
  expect(await site.command("ZRANGE", "edgelock:stuck:{all}", 0, -1)).toEqual(["lock a"]);
  await Promise.all(calls);
});

test("a waiter that has begun to poll still enters with the release's own request", async () => {
  const { locks, clock } = await setUpLine();
  const [endedAt, enteredAt] = await Promise.all([
    locks.withLock("a", () => sleep(3000).then(clock.now)),
    locks.withLock("a", clock.now),
  ]);
  expect(enteredAt - endedAt).toBe(20);
});

test("an endless line starves no other process", async () => {
  const { site, locks, clock } = await setUpLine();
  const loops = range(10).map(async () => {
    while (clock.now() < 4000) await locks.withLock("a", () => sleep(20));
  });
  await sleep(1000);
  expect(await site.locks().withLock("a", clock.now), "after the ten that came before it").toBeLessThan(1600);
  await Promise.all(loops);
});

test.each([
  ["this process", (locks) => locks],
  ["another process", (_, site) => site.locks()],
])("a multi-lock that waits for a holder in %s holds up no other name", async (_, holderOf) => {
  const { site, locks, clock } = await setUpLine();
  const held = await holderOf(locks, site).acquire("b");
  const multi = locks.withLock(["a", "b", "c"], () => "both");
  for (const afterMs of [50, 1000]) {
    const askedAt = await sleep(afterMs).then(clock.now);
    for (const name of ["a", "c"]) await locks.withLock(name, () => {});
    expect(clock.now() - askedAt, "four round trips").toBeLessThan(90);
  }
  await held.release();
  expect(await multi).toBe("both");
});

test("endless lines on both of its names do not starve a multi-lock", async () => {
  const { locks, clock } = await setUpLine();
  const loops = ["a", "b", "a", "b"].map(async (name, index) => {
    while (clock.now() < 4000) await locks.withLock(name, () => sleep(30 + index * 7));
  });
  await sleep(500);
  expect(await locks.withLock(["a", "b"], clock.now)).toBeLessThan(1500);
  await Promise.all(loops);
});

test.each([{ mode: "read" }, { fair: true }])("a caller with %j goes past the line", async (options) => {
  const { locks } = await setUpLine();
  await locks.acquire("a", { ttl: "1s" });
  const calls = range(3).map(() => locks.withLock("a", () => {}, options));
  await sleep(100);
  expect((await locks.inspect("a")).waiters).toBe(3);
  await Promise.all(calls);
});

test.each([
  ["down", unavailable],
  ["over its quota", answer(400, { error: "ERR max requests limit exceeded" })],
])("with Redis %s, a whole line fails fast", async (_, fault) => {
  const { site, locks, clock } = await setUpLine();
  site.harm("*", fault, Infinity);
  const errors = await Promise.all(range(50).map(() => failure(locks.withLock("a", () => {}))));
  expect(errors).toMatchObject(Array(50).fill(UNAVAILABLE));
  expect(clock.now()).toBeLessThan(600);
});
