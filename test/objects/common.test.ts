import { createLocks } from "edgelock";
import { bloomFilter, counter, latch, mapCache, rateLimiter, topic } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { bundleWorker } from "../../tooling/workerd.js";
import { deliverTwice, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { failure, invalid, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const RATE = { limit: 5, per: "1min" };
const BLOOM = { capacity: 100, errorRate: 0.01 };
const values = async (log) => (await log.read()).map(({ value }) => value);

// Each makes a change, then gives the answer to it and the state after it.
const CHANGES = [
  [
    "counterAdd",
    async (locks) => [await counter(locks, "n").add(1), await counter(locks, "n").get()],
    [1, 1],
  ],
  [
    "counterSet",
    async (locks) => [await counter(locks, "n").compareAndSet(0, 7), await counter(locks, "n").get()],
    [true, 7],
  ],
  [
    "rateAcquire",
    async (locks) => [
      await rateLimiter(locks, "r", RATE).tryAcquire(3),
      await rateLimiter(locks, "r", RATE).tryAcquire(2),
    ],
    [
      { allowed: true, remaining: 2 },
      { allowed: true, remaining: 0 },
    ],
  ],
  [
    "bloomAdd",
    async (locks) => [
      await bloomFilter(locks, "b", BLOOM).add("x"),
      await bloomFilter(locks, "b", BLOOM).add("x"),
    ],
    [true, false],
  ],
  [
    "mapDelete",
    (locks) =>
      mapCache(locks, "m")
        .set("k", 1)
        .then(async () => [await mapCache(locks, "m").delete("k")]),
    [true],
  ],
  [
    "topicPublish",
    (locks) =>
      topic(locks, "t")
        .publish("x")
        .then(() => values(topic(locks, "t"))),
    ["x"],
  ],
];

describe.each([loseRequest, loseReply, deliverTwice])("under $name", (fault) => {
  test.each(CHANGES)("%s counts once", async (script, change, expected) => {
    const { site, locks } = await setUp();
    site.harm(script, fault);
    expect(await change(locks)).toMatchObject(expected);
    expect(site.count(script)).toBeGreaterThan(fault === deliverTwice ? 0 : 1);
  });
});

test("a late copy of a write does not undo a later one", async () => {
  const { site, locks } = await setUp();
  const [count, map] = [counter(locks, "n"), mapCache(locks, "m")];
  const copies = ["counterSet", "mapSet"].map((script) => {
    const late = holdBack(loseRequest);
    site.harm(script, late);
    return late;
  });
  for (const value of [1, 2]) await Promise.all([count.set(value), map.set("k", value)]);
  await Promise.all(copies.map((late) => late.deliver()));
  expect([await count.get(), await map.get("k")]).toEqual([2, 2]);
});

test("values come back exactly as given", async () => {
  const { locks } = await setUp();
  const given = [
    "null",
    "true",
    "{}",
    "123456789012345678901",
    "",
    "undefined",
    null,
    0,
    false,
    0.1,
    { a: [{}] },
    ",\n😀".repeat(11_000),
  ];
  const [map, log] = [mapCache(locks, "m"), topic(locks, "t")];
  for (const value of given) {
    await Promise.all([map.set("k", value), log.publish(value)]);
    expect(await map.get("k")).toStrictEqual(value);
  }
  expect(await values(log)).toStrictEqual(given);
});

test("objects and a lock of one name keep apart, whatever the name", async () => {
  const { locks } = await setUp();
  for (const name of ["x", "x}:settings", "x}:order", "中\n*"]) {
    await locks.acquire(name);
    expect(await counter(locks, name).add()).toBe(1);
    expect(await bloomFilter(locks, name, BLOOM).add("x")).toBe(true);
    expect(await mapCache(locks, name).size()).toBe(0);
    await mapCache(locks, name).set(name, 1);
    expect(await topic(locks, name).publish(1)).toMatch(/-1$/);
  }
});

test.each([
  ["locks", () => counter({}, "n")],
  ["name", (locks) => counter(locks, "")],
  ["delta", (locks) => counter(locks, "n").add(0.5)],
  ["value", (locks) => counter(locks, "n").set(2 ** 53)],
  ["expected", (locks) => counter(locks, "n").compareAndSet(undefined, 1)],
  ["limit", (locks) => rateLimiter(locks, "r")],
  ["per", (locks) => rateLimiter(locks, "r", { limit: 5, per: 60 })],
  ["limit", (locks) => rateLimiter(locks, "r", { ...RATE, limit: -1 })],
  ["name", (locks) => rateLimiter(locks, "login:undefined", RATE)],
  ["name", (locks) => rateLimiter(locks, ["login", undefined], RATE)],
  ["permits", (locks) => rateLimiter(locks, "r", RATE).acquire(-1)],
  ["permits", (locks) => rateLimiter(locks, "r", RATE).tryAcquire(Number.NaN)],
  ["permits", (locks) => rateLimiter(locks, "r", RATE).tryAcquire(null)],
  ["permits", (locks) => rateLimiter(locks, "r", RATE).refund("grant", -1)],
  ["permits", (locks) => rateLimiter(locks, "r", RATE).refund("grant", null)],
  ["grant", (locks) => rateLimiter(locks, "r", RATE).refund()],
  ["grant", (locks) => rateLimiter(locks, "r", RATE).refund(2)],
  ["count", (locks) => latch(locks, "l", { count: 0 })],
  ["ttl", (locks) => latch(locks, "l", { count: 1, ttl: 86_400 })],
  ["ttl", (locks) => latch(locks, "l", { count: 1, ttl: "5s" })],
  ["id", (locks) => latch(locks, "l", { count: 1 }).countDown()],
  ["id", (locks) => latch(locks, "l", { count: 1 }).countDown("part:undefined")],
  ["errorRate", (locks) => bloomFilter(locks, "b", { ...BLOOM, errorRate: 3 })],
  ["capacity", (locks) => bloomFilter(locks, "b", { ...BLOOM, capacity: 1e9 })],
  ["item", (locks) => bloomFilter(locks, "b", BLOOM).add([undefined])],
  ["items", (locks) => bloomFilter(locks, "b", BLOOM).has(range(10_001))],
  ["key", (locks) => mapCache(locks, "m").get(undefined)],
  ["ttl", (locks) => mapCache(locks, "m").set("k", 1, { ttl: 3600 })],
  ["ttl", (locks) => mapCache(locks, "m").set("k", 1, { ttl: "3600" })],
  ["value", (locks) => mapCache(locks, "m").set("k", new Date())],
  ["value", (locks) => topic(locks, "t").publish("x".repeat(1_100_000))],
  ["retain", (locks) => topic(locks, "t", { retain: 0 })],
  ["after", (locks) => topic(locks, "t").subscribe({ after: "latest" })],
  ["after", (locks) => topic(locks, "t").read({ after: "now" })],
  ["counter", (locks) => counter(locks, "n", { ttl: "1h" })],
  ["mapCache", (locks) => mapCache(locks, "m", { ttl: "1h" })],
  ["subscribe", (locks) => topic(locks, "t").subscribe({ after: "now" }, () => {})],
  ["options", (locks) => latch(locks, "l", { count: 1 }).wait(AbortSignal.abort())],
  ["options", (locks) => mapCache(locks, "m").set("k", 1, new Date())],
  ["options", (locks) => mapCache(locks, "m").set("k", 1, "1h")],
  ["ex", (locks) => mapCache(locks, "m").set("k", 1, { ex: 60 })],
  ["topic", (_, site) => topic(createLocks({ redis: range(3).map(() => site.client()) }), "t")],
])("a bad %s is refused before any request", async (argument, call) => {
  const { site, locks } = await setUp();
  expect(await failure((async () => call(locks, site))())).toMatchObject(invalid(argument));
  expect(site.requests).toEqual([]);
});

describe.each([
  ["counter", (locks) => counter(locks, "n"), { get: 0, set: 1, add: 1, compareAndSet: 2 }],
  ["latch", (locks) => latch(locks, "l", { count: 1 }), { countDown: 1, wait: 1 }],
  ["bloomFilter", (locks) => bloomFilter(locks, "b", BLOOM), { add: 1, has: 1 }],
  ["mapCache", (locks) => mapCache(locks, "m"), { get: 1, set: 3, delete: 1, size: 0, entries: 1 }],
  ["topic", (locks) => topic(locks, "t"), { publish: 1, read: 1 }],
  [
    "rateLimiter",
    (locks) => rateLimiter(locks, "r", RATE),
    { tryAcquire: 1, acquire: 2, peek: 0, refund: 2, reset: 0 },
  ],
])("%s", (_, open, calls) => {
  test.each(Object.entries(calls))("%s rejects more arguments than its %i", async (call, taken) => {
    const { site, locks } = await setUp();
    expect(await failure(open(locks)[call](...range(taken + 1)))).toMatchObject(invalid(call));
    expect(site.requests).toEqual([]);
  });
});

test.each([
  ["bloomFilter", bloomFilter, BLOOM],
  ["latch", latch, { count: 1 }],
  ["rateLimiter", rateLimiter, RATE],
  ["topic", topic, {}],
])("%s refuses an argument after its options", async (name, open, options) => {
  const { locks } = await setUp();
  expect(await failure((async () => open(locks, "a", options, "ann"))())).toMatchObject(invalid(name));
});

test("a call that is passed to a list's map gets only the item, and an undefined is no argument", async () => {
  const { locks } = await setUp();
  const filter = bloomFilter(locks, "b", BLOOM);
  await filter.add("a", undefined);
  expect(await Promise.all(["a", "b"].map(filter.has))).toEqual([true, false]);
  const decisions = await Promise.all([2, 3].map(rateLimiter(locks, "r", RATE).acquire));
  expect(decisions).toMatchObject([{ allowed: true }, { allowed: true }]);
});

test("a Worker that imports only edgelock carries none of them", async () => {
  const bundle = await bundleWorker(new URL("../../bench/fixtures/with-lock.ts", import.meta.url));
  expect(bundle).toContain("dist/src/lease/");
  expect(bundle).not.toMatch(/dist\/src\/(objects|metrics)\/|bloom\.visit|replay\.once|map\.sweep/);
});
