import { Hono } from "hono";
import { streamText } from "hono/streaming";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, holdersOf, invalid, lostBecause, range, sleep } from "../support/helpers.js";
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

test("it also holds past a throw, a release and `await using`", async () => {
  const { locks } = await setUpSimulated();
  await failure(locks.withLock("a", (lease) => lease.holdUntil(sleep(1000)) ?? JSON.parse("{")));
  const lease = await locks.acquire("b");
  lease.holdUntil(sleep(1000));
  await lease[Symbol.asyncDispose]();
  const counts = () => Promise.all(["a", "b"].map(async (name) => (await holdersOf(locks, name)).length));
  expect(await counts()).toEqual([1, 1]);
  expect(await sleep(1100).then(counts)).toEqual([0, 0]);
});

test("work that fails frees the lock, and goes to onEvent", async () => {
  const { site, locks } = await setUpSimulated();
  const cause = new Error("could not save");
  await locks.withLock("a", (lease) => lease.holdUntil(sleep(100).then(() => Promise.reject(cause))));
  await sleep(200);
  expect(site.events).toMatchObject([
    { type: "acquired" },
    { type: "error", error: { cause } },
    { type: "released" },
  ]);
});

test("it takes only a promise, and only while the lock is held", async () => {
  const { locks } = await setUpSimulated();
  expect(await failure(locks.withLock("a", (lease) => lease.holdUntil(async () => {})))).toMatchObject(
    invalid("holdUntil"),
  );
  const lease = await locks.withLock("a", (lease) => lease);
  expect(() => lease.holdUntil(sleep(1))).toThrow(expect.objectContaining(lostBecause("released")));
});

test("a guard's run is under way until that work has ended", async () => {
  const { locks } = await setUpSimulated();
  const run = () => locks.once("k", (lease) => lease.holdUntil(sleep(60_000)) ?? "sent");
  expect([await run(), await sleep(50_000).then(run), await sleep(11_000).then(run)]).toEqual([
    { status: "ran", value: "sent" },
    { status: "running" },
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
