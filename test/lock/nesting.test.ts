import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, gate, holdersOf, invalid, lostBecause, sleep } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";
import { setUp } from "../support/site.js";

const NAMES_REENTER = { ...BUSY, message: expect.stringMatching(/enclosing.*reenter/) };

test.each(KINDS)("$kind: a call that the holder starts and does not await waits its turn", async (kind) => {
  const { locks } = await setUpKind(kind, { simulated: true });
  let count = 0;
  const addOne = async () => {
    count = (await sleep(50, count)) + 1;
  };
  let started;
  await locks.withLock(
    kind.name,
    () => {
      started = locks.withLock(kind.name, addOne, kind.rival);
      return addOne();
    },
    kind.rival,
  );
  await started;
  expect(count).toBe(2);
});

test("a call that waits for its own enclosing call is told so, through any client on the prefix", async () => {
  const { site, locks, clock } = await setUpSimulated();
  await site.locks({ prefix: "other" }).acquire("a");
  await locks.withLock("a", async () => {
    expect(await failure(locks.acquire("a"))).toMatchObject(NAMES_REENTER);
    expect(clock.now()).toBeGreaterThan(10_000);
    expect(await failure(site.locks().withLock(["a", "b"], expect.unreachable))).toMatchObject(NAMES_REENTER);
    expect((await failure(site.locks({ prefix: "other" }).acquire("a"))).message).not.toContain("enclosing");
  });
});

test("so is a guard that waits for its own enclosing run", async () => {
  const { site, locks } = await setUpSimulated();
  const load = (fn) => locks.singleFlight("k", fn, { cacheFor: "1min" });
  expect(await failure(load(() => load(expect.unreachable)))).toMatchObject(NAMES_REENTER);
  await site.reset();
  await locks.once("k", () => locks.once("k", expect.unreachable, { wait: "1s" }));
  expect(site.events.filter(({ type }) => type === "error")).toMatchObject([{ error: NAMES_REENTER }]);
});

test("`reenter: true` acquires as usual where nothing encloses it, and `false` overrides the client", async () => {
  const { locks } = await setUpSimulated({ reenter: true });
  const inner = () => locks.withLock("a", expect.unreachable, { reenter: false, wait: 0 });
  expect(await failure(locks.withLock("a", inner))).toMatchObject(NAMES_REENTER);
  for (const reenter of ["true", null, 1])
    expect(await failure(locks.acquire("a", { reenter }))).toMatchObject(invalid("reenter"));
});

test("acquire with `reenter: true` has its turn until it releases, and costs no request", async () => {
  const { site, locks } = await setUpSimulated();
  const inner = await locks.withLock("a", async (outer) => {
    const first = await locks.acquire("a", { reenter: true });
    expect(first.token).toBe(outer.token);
    expect(await locks.tryAcquire("a", { reenter: true })).toBeNull();
    await first.release();
    await first.release();
    expect([first.signal.aborted, outer.signal.aborted]).toEqual([true, false]);
    expect(await failure(first.checkpoint())).toMatchObject(lostBecause("released"));
    return locks.acquire("a", { reenter: true });
  });
  expect(site.requests).toEqual(["acquire"]);
  await inner.release();
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test.each(KINDS)("$kind: each lease of a `reenter` pair has its own signal", async (kind) => {
  const { take } = await setUpKind(kind, { simulated: true });
  const outer = await take();
  const inner = await take({ reenter: outer });
  await inner.release();
  expect([inner.signal.reason, outer.signal.aborted]).toMatchObject([lostBecause("released"), false]);
});

test("a job that starts its next run from inside withLock keeps no earlier run alive", async () => {
  const { locks } = await setUp();
  setFlagsFromString("--expose-gc");
  const signals = [];
  const last = gate();
  const run = (left) =>
    locks.withLock(`job:${left % 2}`, async (lease) => {
      signals.push(new WeakRef(lease.signal));
      if (left > 0) return void run(left - 1);
      await sleep(50).then(() => runInNewContext("gc")());
      last.open(signals.filter((signal) => signal.deref()).length);
    });
  run(100);
  expect(await last.opened).toBeLessThan(10);
});
