import { createLocks } from "edgelock";
import { expect, test } from "vitest";
import { failure, holdersOf, invalid, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";

test("bad input is refused by name, before any request", async () => {
  const { site, locks } = await setUp();
  const badOptions = {
    ttl: [0, -1, 30, Number.NaN, Infinity, "", "soon", "25h", "1m30s", null, true, "9".repeat(500)],
    wait: [-1, "2h", Number.NaN, "", {}],
    maxHold: [0, "forever"],
    mode: ["exclusive", null],
    fair: ["yes", 1],
    label: [42, "x".repeat(257)],
    limit: [0, 1.5, "many", "", 1e9],
    permits: [1],
    signal: [{}, new AbortController(), false, 0, ""],
    reenter: [{}, "yes", null],
    heartbeat: [true, () => {}],
    waitUntil: [{}, "yes"],
    timeout: ["5s"],
  };
  for (const [option, values] of Object.entries(badOptions)) {
    for (const value of values) {
      expect(await failure(locks.acquire("a", { [option]: value })), `${option}: ${value}`).toMatchObject(
        invalid(option),
      );
    }
  }
  for (const name of [
    undefined,
    null,
    "",
    42,
    {},
    [],
    ["a", ""],
    [["a"]],
    "锁".repeat(342),
    range(101).map(String),
  ]) {
    expect(await failure(locks.withLock(name, () => {}))).toMatchObject(invalid("name"));
  }
  expect(await failure(locks.acquire("a", { limit: 2, permits: 3 }))).toMatchObject(invalid("permits"));
  expect(await failure(locks.acquire("a", { limit: 2, mode: "read" }))).toMatchObject(invalid("limit"));
  expect(await failure(locks.acquire("a", "30s"))).toMatchObject(invalid("options"));
  expect(await failure(locks.withLock("a", { ttl: "1s" }, () => {}))).toMatchObject(invalid("fn"));
  expect(await failure(locks.resume("nonsense"))).toMatchObject(invalid("ticket"));
  expect(await failure(locks.resume(undefined))).toMatchObject(invalid("ticket"));
  expect(await failure(locks.forceRelease("a"))).toMatchObject(invalid("token"));
  expect(await failure(locks.list({ cursor: "abc" }))).toMatchObject(invalid("cursor"));
  expect(await failure(locks.acquire("a", { signal: AbortSignal.abort("stop") }))).toBe("stop");
  expect(site.requests).toEqual([]);
});

test("a ttl that was meant in seconds gets the fix", async () => {
  const { locks } = await setUp();
  expect((await failure(locks.acquire("a", { ttl: 30 }))).message).toContain('did you mean "30s"?');
});

test.each([30_000, "30000", "30s", " 30 S ", "0.5 M", "30 seconds", "30000ms\n"])(
  "a ttl of %j is 30 s",
  async (ttl) => {
    const { locks } = await setUp({ ttl: "1h" });
    await locks.acquire("a", { ttl });
    const [{ remainingMs, heldMs }] = await holdersOf(locks, "a");
    expect(remainingMs + heldMs).toBe(30_000);
  },
);

test("a client's defaults apply, but tryAcquire still does not wait", async () => {
  const { site, locks } = await setUp({ ttl: "1min", wait: "1h", label: "checkout" });
  await locks.acquire("a", { ttl: undefined });
  expect(await locks.tryAcquire("a")).toBeNull();
  expect(site.count("acquire")).toBe(2);
  const [holder] = await holdersOf(locks, "a");
  expect([holder.label, holder.heldMs + holder.remainingMs]).toEqual(["checkout", 60_000]);
});

test.each([
  ["mode", { mode: "read" }],
  ["redis", { redis: "https://localhost" }],
  ["redis", { redis: [] }],
  ["redis", { exec() {} }],
  ["prefix", { prefix: " " }],
  ["timeout", { timeout: 2 }],
  ["onEvent", { onEvent: "log" }],
  ["ttl", { ttl: 30 }],
])("createLocks refuses a bad %s", (argument, options) => {
  expect(() => createLocks(options)).toThrow(expect.objectContaining(invalid(argument)));
});

test("names are compared exactly, and come back as they went in", async () => {
  const { site, locks } = await setUp();
  const names = [
    ...[
      "product:2",
      "Product:2",
      "product:2 ",
      "123",
      "null",
      "__proto__",
      "{a}",
      "a}:receipt:{b",
      "a\nb",
      "a;b #",
    ],
    ...[
      "库存",
      "é",
      "e\u0301",
      "%00e9",
      "\ud83d",
      "\ud83e",
      "\ufffd",
      "]] return 1 --",
      "*",
      "x".repeat(1024),
    ],
  ];
  for (const name of names) await locks.acquire(name, { wait: 0, label: name.slice(0, 50) });
  await site.command("SET", "product:2", "stock");

  const { locks: listed } = await locks.list();
  expect(listed.map(({ name }) => name)).toEqual(names.toSorted());
  expect(listed.map(({ holders }) => holders[0].label)).toEqual(
    names.toSorted().map((name) => name.slice(0, 50)),
  );
  expect(await site.command("GET", "product:2")).toBe("stock");
});

test("prefixes keep clients apart, with or without a trailing colon", async () => {
  const { site, locks } = await setUp({ prefix: "shop" });
  await locks.acquire("a");
  expect(await site.locks({ prefix: "shop:" }).tryAcquire("a")).toBeNull();
  expect(await site.locks({ prefix: "shop:eu" }).tryAcquire("a")).not.toBeNull();
  expect((await site.locks({ prefix: "*" }).list()).locks).toEqual([]);
});
