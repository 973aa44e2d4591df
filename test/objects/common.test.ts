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
  ["permits", (locks) => rateLimiter(locks, "r", RATE).acquire(6)],
  ["permits", (locks) => rateLimiter(locks, "r", RATE).refund(-1)],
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
  ["topic", (_, site) => topic(createLocks({ redis: range(3).map(() => site.client()) }), "t")],
])("a bad %s is refused before any request", async (argument, call) => {
  const { site, locks } = await setUp();
  expect(await failure((async () => call(locks, site))())).toMatchObject(invalid(argument));
  expect(site.requests).toEqual([]);
});

test("a Worker that imports only edgelock carries none of them", async () => {
  const bundle = await bundleWorker(new URL("../../bench/fixtures/with-lock.ts", import.meta.url));
  expect(bundle).toContain("dist/src/lease/");
  expect(bundle).not.toMatch(/dist\/src\/(objects|metrics)\/|bloom\.visit|replay\.once|map\.sweep/);
});
