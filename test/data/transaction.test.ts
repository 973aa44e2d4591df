import { once } from "node:events";
import { createServer } from "node:http";
import { createLocks, fenced, transaction } from "edgelock";
import { describe, expect, onTestFinished, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, holdersOf, invalid, lostBecause, range, sleep } from "../support/helpers.js";
import { setUp } from "../support/site.js";
import { counting, streamOf } from "../support/sources.js";
import { balances, bank, transfer } from "./bank.js";

test("a transfer takes two requests, and gives the callback's value", async () => {
  const { site, locks } = await bank();
  expect(await transfer(locks, 30)).toBe(70);
  expect(site.requests).toEqual(["begin", "commit"]);
  expect(await balances(site)).toEqual(["70", "130"]);
  expect((await locks.list()).locks).toEqual([]);
});

test("it excludes withLock and other transactions on its keys, from any client", async () => {
  const { site, locks } = await bank();
  const addOne = async (lease) => fenced(lease).set("b", (await fenced(lease).get("b")) + 1);
  await Promise.all(
    range(10).flatMap((index) => [
      transfer(index % 2 ? locks : site.locks(), 5),
      site.locks().withLock("b", addOne),
    ]),
  );
  expect(await balances(site)).toEqual(["50", "160"]);
});

test("values are as the Upstash client has them, and `get` sees earlier writes", async () => {
  const { site, locks } = await setUp();
  const values = {
    text: "a\nb é😀",
    digits: "007",
    empty: "",
    object: { list: [1, null] },
    minus: "-",
    number: 1.5,
  };
  const keys = [...Object.keys(values), "absent"];
  const readAll = (tx) => Object.fromEntries(keys.map((key) => [key, tx.get(key)]));
  const written = await transaction(locks, keys, (tx) => {
    for (const [key, value] of Object.entries(values)) tx.set(key, value);
    return readAll(tx);
  });
  expect(written).toEqual({ ...values, absent: null });
  expect(await transaction(locks, keys, readAll)).toEqual(written);
  expect(await site.client().get("object")).toEqual(values.object);
  expect(await transaction(locks, "text", (tx) => tx.del("text") ?? tx.get("text"))).toBeNull();
  expect(await site.command("EXISTS", "text")).toBe(0);
});

describe.each([
  ["alone", []],
  ["beside another write", ["other"]],
])("an expiry, %s", (_, others) => {
  test.each([
    ["is kept", (tx) => tx.set("k", 2), 100],
    ["is replaced by a ttl", (tx) => tx.set("k", 2, { ttl: "1h" }), 3600],
    ["is removed by null", (tx) => tx.set("k", 2, { ttl: null }), -1],
    ["is that of an earlier set", (tx) => tx.set("k", 1, { ttl: "1h" }) ?? tx.set("k", 2), 3600],
    ["is gone after a del", (tx) => tx.del("k") ?? tx.set("k", 2), -1],
  ])("%s", async (_, change, seconds) => {
    const { site, locks } = await setUp();
    await site.command("SET", "k", 1, "EX", 100);
    await transaction(locks, ["k", ...others], (tx) => [change(tx), ...others.map((key) => tx.set(key, 1))]);
    expect(await site.command("GET", "k")).toBe("2");
    expect(await site.command("TTL", "k")).toBeCloseTo(seconds, seconds < 0 ? 0 : -1.5);
    for (const key of others) expect(await site.command("TTL", key)).toBe(-1);
  });
});

test.each([
  ["a throw", () => JSON.parse("{"), { name: "SyntaxError" }],
  ["a lease that runs out", () => sleep(2000), lostBecause("lapsed")],
  [
    "a forced release",
    (tx, { locks }) => locks.forceRelease("a", { token: tx.token }),
    lostBecause("forced"),
  ],
  ["a returned stream", () => streamOf(counting(2)), invalid("fn")],
  ["a returned generator", () => counting(2), invalid("fn")],
  ["a streamed Response", () => new Response(streamOf(counting(2))), invalid("fn")],
  ["a key that was not listed", (tx) => tx.get("c"), invalid("key")],
  ["a ttl with no unit", (tx) => tx.set("a", 1, { ttl: 3600 }), invalid("ttl")],
  ["a Set", (tx) => tx.set("a", { tags: new Set([1]) }), invalid("value")],
])("nothing is written, and nothing stays held, after %s", async (_, then, error) => {
  const setting = await bank();
  const { site, locks } = setting;
  expect(await failure(transfer(locks, 30, { ttl: "1s" }, (tx) => then(tx, setting)))).toMatchObject(error);
  expect(await balances(site)).toEqual(["100", "100"]);
  expect((await locks.list()).locks).toEqual([]);
});

test("a complete Response is no stream", async () => {
  const { locks } = await setUp();
  expect(await (await transaction(locks, "a", () => new Response("Sold"))).text()).toBe("Sold");
});

test.each([0, 50])(
  "a fetched Response is returned whole, when its body comes %i ms after its headers",
  async (ms) => {
    const { site, locks } = await setUp();
    const origin = createServer((_, response) => {
      if (ms) response.flushHeaders();
      setTimeout(() => response.end("fetched"), ms);
    });
    await once(origin.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => origin.close().closeAllConnections());
    const url = `http://127.0.0.1:${origin.address().port}`;
    const shapes = [
      (tx) => fetch(url, { signal: tx.signal }),
      async () => new Response((await fetch(url)).body),
    ];
    for (const shape of shapes) {
      const response = await transaction(locks, "a", (tx) => tx.add("a", 1) && shape(tx));
      expect(await response.text()).toBe("fetched");
    }
    expect(await site.command("GET", "a")).toBe("2");
  },
);

test("a key that expires before a `set` with no ttl is not made permanent", async () => {
  const { site, locks } = await setUpSimulated();
  await site.command("SET", "k", 1, "PX", 500);
  const late = transaction(locks, "k", (tx) => sleep(700).then(() => tx.set("k", 2)));
  expect(await failure(late)).toMatchObject({ name: "ConflictError", key: "k" });
  expect(await site.command("EXISTS", "k")).toBe(0);
});

describe("numbers", () => {
  test.each([
    ["619.0", 5, 624],
    ["10.50", 5, 15.5],
    ["10.60000000000000001", 0.1, 10.7],
    ["0.1", 0.2, 0.3],
    [" +007 ", -7, 0],
    ["1.5E3", 1, 1501],
    [".5", 1e-7, 0.5000001],
    [null, -5, -5],
  ])("%j and %d make %d", async (stored, amount, sum) => {
    const { site, locks } = await setUpSimulated();
    if (stored) await site.command("SET", "k", stored);
    expect(await transaction(locks, "k", (tx) => tx.add("k", amount))).toBe(sum);
    expect(await transaction(locks, "k", (tx) => tx.number("k"))).toBe(sum);
  });

  test.each([
    ["100", "50", "amount"],
    ["100", Number.NaN, "amount"],
    ["100", undefined, "amount"],
    ["9007199254740991", 1, "amount"],
    ["9007199254740993", -5, "key"],
    ["", 1, "key"],
    ["0x10", 1, "key"],
    ["1,5", 1, "key"],
    ["null", 1, "key"],
  ])("%j and %j are refused", async (stored, amount, argument) => {
    const { site, locks } = await setUpSimulated();
    await site.command("SET", "k", stored);
    expect(await failure(transaction(locks, "k", (tx) => tx.add("k", amount)))).toMatchObject(
      invalid(argument),
    );
    expect(await site.command("GET", "k")).toBe(stored);
  });

  test("`text` gives digits as they were stored", async () => {
    const { locks } = await setUpSimulated();
    await transaction(locks, "code", (tx) => tx.set("code", "123456"));
    const read = (tx) => ({ parsed: tx.get("code"), text: tx.text("code"), absent: tx.text("none") });
    expect(await transaction(locks, ["code", "none"], read)).toEqual({
      parsed: 123456,
      text: "123456",
      absent: null,
    });
  });
});

test("long work is renewed or checkpoints, and `tx` is refused once the callback has ended", async () => {
  const { site, locks } = await bank();
  await transfer(locks, 1, {}, () => sleep(70_000));
  await transfer(locks, 1, { ttl: "1s" }, (tx) => tx.checkpoint("1min").then(() => sleep(5000)));
  const tx = await transaction(locks, "a", (tx) => tx);
  for (const use of [() => tx.get("a"), () => tx.set("a", 0), () => tx.del("a"), tx.checkpoint]) {
    expect(await failure((async () => use())())).toMatchObject(invalid("tx"));
  }
  expect(await balances(site)).toEqual(["98", "102"]);
});

test.each([
  ["an INCRBY", ["INCRBY", "b", 5], ["100", "105"]],
  ["a DEL", ["DEL", "b"], ["100", null]],
])("%s of a key that it read is a conflict", async (_, command, after) => {
  const { site, locks } = await bank();
  const error = await failure(transfer(locks, 30, {}, () => site.command(...command)));
  expect(error).toMatchObject({ name: "ConflictError", key: "b" });
  expect(await balances(site)).toEqual(after);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("a change to a key that it never read is no conflict, unless that makes it another type", async () => {
  const { site, locks } = await bank();
  await transaction(locks, "a", (tx) => tx.set("a", 1) ?? site.command("INCR", "a"));
  expect(await site.command("GET", "a")).toBe("1");
  const overHash = transaction(locks, "new", (tx) => tx.set("new", 1) ?? site.command("HSET", "new", "f", 1));
  expect(await failure(overHash)).toMatchObject({ name: "ConflictError" });
  expect(await site.command("TYPE", "new")).toBe("hash");
});

test("it never re-enters, and says so", async () => {
  const { locks } = await bank({ reenter: true, wait: "1s" });
  const refusal = { ...BUSY, message: expect.stringContaining("never re-enters") };
  expect(await failure(locks.withLock("a", () => transfer(locks, 1)))).toMatchObject(refusal);
  expect(await failure(transfer(locks, 1, {}, () => transfer(locks, 1)))).toMatchObject(refusal);
});

test("it lends its lock to a nested callback, but not to a lease that could outlast it", async () => {
  const { locks } = await bank({ reenter: true });
  expect(await transfer(locks, 1, {}, () => locks.withLock("a", () => "inside"))).toBe("inside");
  expect(await failure(transfer(locks, 1, {}, () => locks.acquire("a")))).toMatchObject(invalid("reenter"));
});

test("misuse is refused by name, and nothing is overwritten", async () => {
  const { site, locks } = await setUpSimulated();
  await site.command("HSET", "hash", "field", 1);
  for (const key of ["x", "y", "z"]) await site.command("SET", key, "x".repeat(800_000));
  const cases = [
    ["keys", "wallet:undefined"],
    ["keys", ["a", "edgelock:lock:{a}"]],
    ["keys", ["a", 7]],
    ["keys", []],
    ["keys", ["a", "b", "a"]],
    ["keys", ["a", "hash"]],
    ["keys", ["x", "y", "z"]],
    ["mode", "a", { mode: "read" }],
    ["reenter", "a", { reenter: true }],
    ["once", "a", { once: undefined }],
    ["once", "a", { once: ["transfer", 2 ** 53] }],
    ["remember", "a", { remember: "1d" }],
  ];
  for (const [argument, keys, options] of cases) {
    expect(await failure(transaction(locks, keys, expect.unreachable, options))).toMatchObject(
      invalid(argument),
    );
  }
  const quorum = createLocks({ redis: range(3).map(() => site.client()) });
  expect(await failure(transaction(quorum, "a", expect.unreachable))).toMatchObject(invalid("transaction"));
  const tooMuch = (tx) => ["a", "b", "c"].map((key) => tx.set(key, "x".repeat(800_000)));
  expect(await failure(transaction(locks, ["a", "b", "c"], tooMuch))).toMatchObject(invalid("value"));
  expect(await site.command("HGET", "hash", "field")).toBe("1");
  expect((await locks.list()).locks).toEqual([]);
});

test("bytes that are not text are refused when read, and not taken for a conflict", async () => {
  const { site, locks } = await setUp();
  await site.command("SETBIT", "bits", 0, 1);
  expect(await failure(transaction(locks, "bits", (tx) => tx.get("bits")))).toMatchObject(invalid("key"));
});

test.each([
  '{"id":9007199254740993,"cents":5}',
  '["\\\\", -1000000000000000001]',
  '{"wei":1000000000000000000000}',
])("both calls refuse to read %s, which writing back would change", async (stored) => {
  const { site, locks } = await setUp();
  await site.command("SET", "a", stored);
  const refusal = { ...invalid("key"), message: expect.stringContaining("as text") };
  expect(await failure(transaction(locks, "a", (tx) => tx.set("a", tx.get("a"))))).toMatchObject(refusal);
  expect(await failure(locks.withLock("a", (lease) => fenced(lease).get("a")))).toMatchObject(refusal);
  expect(await site.command("GET", "a")).toBe(stored);
});

test.each([
  '{"id":"9007199254740993","note":"a \\" 9007199254740993"}',
  "[9007199254740991,1234567890123456800,0.30000000000000004,1e+21]",
])("%s is written back as it was", async (stored) => {
  const { site, locks } = await setUp();
  await site.command("SET", "a", stored);
  await transaction(locks, ["a", "b"], (tx) => tx.set("b", tx.get("a")));
  expect(await site.command("GET", "b")).toBe(stored);
});

test.each([
  ["value.tags", { tags: new Set([1]) }],
  ["value.rows[1].byId", { rows: [1, { byId: new Map() }] }],
  ["value[0]", [Number.NaN]],
  ["value.failure", { failure: new Error("lost") }],
  ["value.total", { total: () => 1 }],
  ["value.at", { at: new Date("never") }],
  ["value", new Uint8Array(2)],
])("both calls refuse what JSON would drop at %s", async (path, value) => {
  const { locks } = await setUp();
  const refusal = { ...invalid("value"), message: expect.stringContaining(`\`${path}\` is`) };
  expect(await failure(transaction(locks, "a", (tx) => tx.set("a", value)))).toMatchObject(refusal);
  expect(await failure(locks.withLock("a", (lease) => fenced(lease).set("a", value)))).toMatchObject(refusal);
});
