import { fenced } from "edgelock";
import fc from "fast-check";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { holdBack, loseReply, loseRequest } from "../support/faults.js";
import { failure, invalid, lostBecause, sleep, UNAVAILABLE } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";
import { setUp } from "../support/site.js";

test("values agree both ways with @upstash/redis", async () => {
  const { site, locks } = await setUp();
  const redis = site.client();
  const data = fenced(await locks.acquire("a"));
  const texts = [
    "",
    "123",
    "007",
    "1e5",
    "1.0",
    "true",
    "null",
    '"quoted"',
    "9007199254740993",
    "a\nb\n",
    "\uFEFF7",
    "中",
  ];
  const samples = [
    ...texts,
    0,
    -1.5,
    1e21,
    false,
    null,
    new Date(0),
    [-0, undefined, Object("boxed"), { gone: undefined, link: new URL("https://shop.example/") }],
    {
      price: new (class Money {
        cents = 5;
      })(),
      named: { toJSON: (key) => key },
    },
    ["1", { a: [] }],
    ...fc.sample(fc.jsonValue(), { seed: 1, numRuns: 20 }),
  ];
  for (const value of samples) {
    await Promise.all([redis.set("theirs", value), data.set("ours", value)]);
    expect(await site.command("GET", "ours")).toBe(await site.command("GET", "theirs"));
    expect(await data.get("theirs")).toStrictEqual(await redis.get("ours"));
  }
});

test("set takes a ttl or clears one, and del removes the key", async () => {
  const { site, locks } = await setUp();
  await locks.withLock(["a", "b"], async (lease) => {
    const data = fenced(lease);
    expect(await failure(data.set("cart {1}", 1, { ttl: 3600 }))).toMatchObject(invalid("ttl"));
    await data.set("cart {1}", 1, { ttl: "1 Min" });
    expect(await site.command("PTTL", "cart {1}")).toBeGreaterThan(50_000);
    await data.set("cart {1}", 2);
    expect(await site.command("PTTL", "cart {1}")).toBe(-1);
    await data.del("cart {1}");
    expect(await data.get("cart {1}")).toBeNull();
  });
  for (const key of await site.command("KEYS", "*"))
    expect(await site.command("PTTL", key)).toBeGreaterThan(0);
});

test.each(["get", "set", "del"])(
  "%s touches nothing once Redis has ended the hold, and aborts the signal",
  async (call) => {
    const { site, locks } = await setUpSimulated();
    await site.command("SET", "stock", "5");
    const lease = await locks.acquire(["a", "b"]);
    await locks.forceRelease("b", { token: lease.token });
    expect(await failure(fenced(lease)[call]("stock", 4))).toMatchObject(lostBecause("forced"));
    expect([await site.command("GET", "stock"), lease.signal.aborted]).toEqual(["5", true]);
  },
);

test("a write that was on its way when the lease ran out changes nothing", async () => {
  const { site, locks } = await setUpSimulated({ timeout: "10s" });
  const lease = await locks.acquire("a", { ttl: "1s" });
  site.harm("fencedWrite", (forward) => sleep(3000).then(forward));
  const late = failure(fenced(lease).set("stock", "stale"));
  await site.locks().withLock("a", (next) => fenced(next).set("stock", "fresh"));
  expect(await late).toMatchObject(lostBecause("taken"));
  expect(await site.command("GET", "stock")).toBe("fresh");
});

test.each([0, 59_000, 80_000, 200_000])(
  "a write that lands %i ms after a later one does not undo it",
  async (ms) => {
    const { site, locks } = await setUpSimulated();
    const outer = await locks.acquire("a");
    const late = holdBack(loseRequest);
    site.harm("fencedWrite", late);
    site.harm("fencedWrite", loseRequest, 2);
    expect(await failure(fenced(outer).set("stock", "first"))).toMatchObject(UNAVAILABLE);
    await fenced(await locks.acquire("a", { reenter: outer })).del("stock");
    await sleep(ms).then(late.deliver);
    expect(await fenced(outer).get("stock")).toBeNull();
  },
);

test("writes to different keys may land in any order", async () => {
  const { site, locks } = await setUpSimulated();
  const data = fenced(await locks.acquire("a"));
  site.harm("fencedWrite", (forward) => sleep(100).then(forward));
  await Promise.all([data.set("x", 1), data.set("y", 2)]);
  expect(await site.command("MGET", "x", "y")).toEqual(["1", "2"]);
});

test("a resent write that had landed reports success, even if the lease has ended since", async () => {
  const { site, locks } = await setUpSimulated();
  const lease = await locks.acquire("a", { ttl: "1s" });
  site.harm("fencedWrite", (forward) => loseReply(() => forward().then(() => sleep(1500))));
  await fenced(lease).set("stock", 4);
  expect([site.count("fencedWrite"), await site.command("GET", "stock")]).toEqual([2, "4"]);
});

test("a reader and a permit can read but not write, even a write sent before a downgrade", async () => {
  const { site, locks } = await setUpSimulated();
  for (const options of [{ mode: "read" }, { limit: 1 }]) {
    const data = fenced(await locks.acquire(JSON.stringify(options), options));
    expect(await data.get("stock")).toBeNull();
    for (const write of [data.set("stock", 1), data.del("stock")].map(failure))
      expect(await write).toMatchObject(invalid("lease"));
  }
  const lease = await locks.acquire("a");
  site.harm("fencedWrite", (forward) => sleep(100).then(forward));
  const [late] = await Promise.all([failure(fenced(lease).set("stock", 1)), sleep(10).then(lease.downgrade)]);
  expect([late, await site.command("GET", "stock")]).toMatchObject([invalid("lease"), null]);
});

test("misuse is refused by name", async () => {
  const { site, locks } = await setUpSimulated();
  const data = fenced(await locks.acquire("a"));
  for (const value of [undefined, Number.NaN, 1n, () => {}])
    expect(await failure(data.set("k", value))).toMatchObject(invalid("value"));
  expect(await failure(data.get(""))).toMatchObject(invalid("key"));
  expect(await failure(data.set("k", 1, { ex: 60 }))).toMatchObject(invalid("ex"));
  expect(() => fenced(locks)).toThrow(expect.objectContaining(invalid("lease")));
  await site.command("HSET", "hash", "a", "1");
  expect(await failure(data.get("hash"))).toMatchObject(invalid("key"));
  expect(await failure(data.set("hash", 1))).toMatchObject(invalid("key"));
  expect(await site.command("HGET", "hash", "a")).toBe("1");

  const quorum = await (
    await setUpKind(
      KINDS.find(({ nodes }) => nodes),
      { simulated: true },
    )
  ).take();
  expect(() => fenced(quorum)).toThrow(expect.objectContaining(invalid("fenced")));
});
