import { Hono } from "hono";
import { streamText } from "hono/streaming";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, holdersOf, invalid, lostBecause, RUNNING, range, sleep } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";

test.each(KINDS)(
  "$kind: withLock answers at once, and the work and the release go to waitUntil",
  async (kind) => {
    const { within, rivalTries, clock } = await setUpKind(kind, { simulated: true });
    const kept = [];
    const work = (lease) => [lease.holdUntil(sleep(40_000).then(() => lease.holdUntil(sleep(40_000))))];
    expect(await within(work, { waitUntil: (promise) => kept.push(promise) })).toEqual([undefined]);
    expect(clock.now()).toBeLessThan(100);
    await sleep(75_000);
    expect(await rivalTries()).toBeNull();
    await Promise.all(kept);
    expect(await rivalTries()).not.toBeNull();
  },
);

test("it also holds past a release by `await using`", async () => {
  const { locks } = await setUpSimulated();
  const lease = await locks.acquire("a");
  lease.holdUntil(sleep(1000));
  await lease[Symbol.asyncDispose]();
  expect(await holdersOf(locks, "a"), "while the work runs").toHaveLength(1);
  await sleep(1100);
  expect(await holdersOf(locks, "a"), "after the work").toEqual([]);
});

test.each([
  ["handOff", (locks, ticket) => locks.resume(ticket)],
  ["downgrade", (locks) => locks.tryAcquire("a", { mode: "read" })],
])("%s is refused until that work has ended", async (step, letInBy) => {
  const { locks } = await setUpSimulated();
  const lease = await locks.acquire("a");
  lease.holdUntil(sleep(1000));
  expect(await failure(lease[step]())).toMatchObject({ name: "InvalidArgumentError" });
  expect(await locks.tryAcquire("a", { mode: "read" }), "a reader beside the work").toBeNull();
  await sleep(1100);
  expect(await letInBy(locks, await lease[step]()), "the next holder").toMatchObject({ name: "a" });
});

test.each([
  ["re-enters the lock", (locks, work) => locks.withLock("a", work, { reenter: true })],
  ["takes another lock", (locks, work) => locks.withLock("b", work)],
  ["is a guard", (locks, work) => locks.once("k", work)],
])("the outer release waits for the work of a nested call that %s", async (_, nest) => {
  const { locks } = await setUpSimulated();
  const outer = locks.withLock("a", async (lease) => {
    await nest(locks, (nested) => nested.holdUntil(sleep(1000)));
    await lease.release();
    // The callback goes on, so only its release can free the lock.
    await sleep(5000);
  });
  await sleep(500);
  expect(await locks.tryAcquire("a"), "a rival beside the work").toBeNull();
  await sleep(1000);
  expect(await locks.tryAcquire("a"), "a rival after the work").not.toBeNull();
  await outer;
});

test("it takes only a promise, and only while the lock is held", async () => {
  const { locks } = await setUpSimulated();
  expect(await failure(locks.withLock("a", (lease) => lease.holdUntil(async () => {})))).toMatchObject(
    invalid("holdUntil"),
  );
  const lease = await locks.withLock("a", (lease) => lease);
  expect(() => lease.holdUntil(sleep(1))).toThrow(expect.objectContaining(lostBecause("released")));
});

test("a guard's claim is renewed for that work, and the callback's value is then replayed", async () => {
  const { locks } = await setUpSimulated();
  const run = () => locks.once("k", (lease) => lease.holdUntil(sleep(60_000)) ?? "sent");
  expect([await run(), await sleep(50_000).then(run), await sleep(11_000).then(run)]).toEqual([
    { status: "ran", value: "sent" },
    RUNNING,
    { status: "replayed", value: "sent" },
  ]);
});

test("it covers a Hono producer, which goes on after its reader has left", async () => {
  const { locks } = await setUpSimulated();
  let seen;
  async function produce(stream, lease) {
    for (const _ of range(50)) await sleep(1000).then(() => stream.write("token"));
    await lease.checkpoint();
    seen = [lease.signal.aborted, (await holdersOf(locks, "a")).length];
  }
  const app = new Hono().get("/", (c) =>
    locks.withLock("a", (lease) =>
      streamText(c, (stream) => {
        const producing = produce(stream, lease);
        lease.holdUntil(producing);
        return producing;
      }),
    ),
  );
  for await (const _ of (await app.request("/")).body) break;
  await sleep(51_000);
  expect([seen, await holdersOf(locks, "a")]).toEqual([[true, 1], []]);
});
