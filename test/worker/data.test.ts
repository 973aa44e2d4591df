import { fenced, transaction } from "edgelock";
import { inventory } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { fromTransactionHandle, toTransactionHandle } from "../../src/data/carried.js";
import { altered, problem, useApi, withKey } from "../support/api.js";
import { holdBack, loseReply, unavailable } from "../support/faults.js";

const { api, site } = useApi({ DATA_PREFIXES: " app:, ,edge," });
const KEYS = ["app:a", "app:b"];
const TRANSFER = [
  { key: "app:a", value: 70 },
  { key: "app:b", value: 130 },
];
const begin = (body, options) => api.ok("transactions/begin", { keys: KEYS, ...body }, options);
const commit = ({ transaction }, body) =>
  api.call("transactions/commit", { transaction, writes: TRANSFER, ...body });
const stored = () => site.command("MGET", ...KEYS);
const COMMITTED = { status: 200, body: { status: "committed" } };
const FORBIDDEN = problem(403, { code: "forbidden" });

describe("a transaction", () => {
  test("brings the values, excludes the SDK, and commits in two requests to Redis", async () => {
    await site.command("SET", "app:a", "100");
    const begun = await begin({ keys: ["app:b", "app:a"] });
    expect(begun.values).toEqual({ "app:a": 100, "app:b": null });
    expect(await commit(begun)).toMatchObject(COMMITTED);
    expect(site.requests).toEqual(["begin", "commit"]);
    expect(await transaction(site.locks(), KEYS, (tx) => tx.get("app:b"))).toBe(130);

    const { lease } = await begin();
    await api.ok("locks/checkpoint", { lease });
    expect(await site.locks().tryAcquire("app:a")).toBeNull();
  });

  test.each(["", "\uFEFFa", "中文\n.=", "null"])("finds the text %j unchanged", async (text) => {
    await site.command("SET", "app:a", text);
    expect(await commit(await begin())).toMatchObject(COMMITTED);
  });

  test("keeps, sets or drops a key's expiry, stores null, and deletes", async () => {
    const keys = ["app:kept", "app:set", "app:dropped", "app:deleted"];
    for (const key of keys) await site.command("SET", key, "1", "EX", 1000);
    const writes = [
      { key: "app:kept", value: null, ttl: null },
      { key: "app:set", value: 2, ttl: "10s" },
      { key: "app:dropped", value: 2, persist: true },
      { key: "app:deleted", delete: true },
    ];
    await commit(await begin({ keys }), { writes });
    const lives = await Promise.all(keys.map((key) => site.command("TTL", key)));
    expect(lives).toEqual([expect.closeTo(1000, -2), expect.closeTo(10, -1), -1, -2]);
    expect(await site.command("GET", "app:kept")).toBe("null");
  });

  test.each([
    [{ writes: [{ key: "app:a" }] }, "writes"],
    [{ writes: [{ key: "app:a", value: 1, delete: true }] }, "writes"],
    [{ writes: [{ key: "app:a", value: 1, ttl: "1s", persist: true }] }, "writes"],
    [{ writes: [...TRANSFER, { key: "app:c", value: 1 }] }, "key"],
    [{ writes: [{ key: "app:a", value: 1, ttl: "3600" }] }, "ttl"],
    [{ value: 1 }, "value"],
  ])("refuses %j, and can still be committed", async (body, field) => {
    const begun = await begin();
    expect(await commit(begun, body)).toMatchObject(problem(400, { field }));
    expect(await stored()).toEqual([null, null]);
    expect(await commit(begun)).toMatchObject(COMMITTED);
  });

  test("refuses a key of another type, and frees its lock", async () => {
    await site.command("LPUSH", "app:a", "x");
    expect(await api.call("transactions/begin", { keys: KEYS })).toMatchObject(
      problem(400, { field: "keys" }),
    );
    expect((await site.locks().inspect("app:a")).holders).toEqual([]);
  });

  test("is the same one when its begin is retried, and is not begun again by a late copy", async () => {
    const retry = withKey(crypto.randomUUID());
    const [first, second] = [await begin({}, retry), await begin({}, retry)];
    expect(second.token).toBe(first.token);
    await commit(second);
    expect(await api.call("transactions/begin", { keys: KEYS }, retry)).toMatchObject({ status: 410 });
  });

  test("is committed once, however its commit is repeated", async () => {
    const begun = await begin();
    site.harm("commit", loseReply);
    expect(await commit(begun)).toMatchObject(COMMITTED);
    await site.command("SET", "app:a", "5");
    expect(await commit(begun)).toMatchObject(COMMITTED);
    expect(await stored()).toEqual(["5", "130"]);
  });

  test("writes nothing after a change that took no lock, an abort or a forced release", async () => {
    const changed = await begin();
    await site.command("INCR", "app:b");
    for (const _ of ["first", "repeat"])
      expect(await commit(changed)).toMatchObject(problem(409, { code: "conflict" }));

    const aborted = await begin();
    for (const _ of ["first", "repeat"])
      await api.ok("transactions/abort", { transaction: aborted.transaction });
    expect(await commit(aborted)).toMatchObject(problem(410, { reason: "released" }));

    const forced = await begin();
    await site.locks().forceRelease(KEYS, { token: forced.token });
    expect(await commit(forced)).toMatchObject(problem(410, { reason: "forced" }));
    expect(await stored()).toEqual([null, "1"]);
  });

  test("asks until a commit is answered, and refuses a second one with other writes", async () => {
    const begun = await begin();
    site.harm("commit", loseReply, 3);
    expect(await commit(begun)).toMatchObject(COMMITTED);
    expect(await commit(begun)).toMatchObject(COMMITTED);
    const writes = [{ key: "app:a", value: 0 }];
    expect(await commit(begun, { writes })).toMatchObject(problem(400, { field: "writes" }));
    expect(await stored()).toEqual(["70", "130"]);
  });

  test("refuses a key that is listed twice, and a `once` key with another input", async () => {
    const twice = await api.call("transactions/begin", { keys: ["app:a", "app:a"] });
    expect(twice).toMatchObject(problem(400, { field: "keys" }));
    await commit(await begin({ once: "t1", input: { cents: 30 } }), { value: "sent" });
    expect(await begin({ once: "t1", input: { cents: 30 } })).toMatchObject({ status: "replayed" });
    const other = await api.call("transactions/begin", { keys: KEYS, once: "t1", input: { cents: 500 } });
    expect(other).toMatchObject(problem(400, { field: "input" }));
  });

  test("does not call a commit lost once its receipt may have gone", async () => {
    const begun = await begin();
    await site.command("FLUSHALL");
    expect(await commit(begun)).toMatchObject(problem(410, { reason: "lapsed" }));
    const carried = fromTransactionHandle(begun.transaction);
    const old = toTransactionHandle({ ...carried, grantedAt: carried.grantedAt - 60_000 });
    expect(await commit({ transaction: old })).toMatchObject(problem(500, { code: "commit-unknown" }));
  });

  test("with `once` counts once, also beside a duplicate on other keys and in the SDK", async () => {
    const once = ["transfer", 7];
    const [first, rival] = [await begin({ once }), await begin({ once, keys: "app:c" })];
    await commit(first, { value: { left: 70 } });
    const replayed = { status: "replayed", value: { left: 70 } };
    expect((await commit(rival, { writes: [{ key: "app:c", value: 1 }] })).body).toEqual(replayed);
    expect(await site.command("GET", "app:c")).toBeNull();
    expect(await begin({ once })).toEqual(replayed);
    expect(await transaction(site.locks(), KEYS, expect.unreachable, { once })).toEqual({ left: 70 });
    expect(await api.call("transactions/begin", { keys: KEYS, once: null })).toMatchObject(
      problem(400, { field: "once" }),
    );
  });
});

describe("fenced", () => {
  const acquire = async (body) => (await api.ok("locks/acquire", { name: "n", ...body })).lease;
  const key = "app:a";

  test("reads, writes and deletes as the SDK does, until the lease ends", async () => {
    await site.locks().withLock("n", (held) => fenced(held).set(key, { n: 1 }));
    const lease = await acquire();
    expect(await api.ok("fenced/get", { lease, key })).toEqual({ value: { n: 1 } });
    await api.ok("fenced/set", { lease, key, number: 1, value: "text", ttl: "1min" });
    expect(await site.command("TTL", key)).toBeGreaterThan(0);
    await api.ok("fenced/del", { lease, key, number: 2 });
    expect(await api.ok("fenced/get", { lease, key })).toEqual({ value: null });

    await api.ok("locks/release", { lease });
    expect(await api.call("fenced/set", { lease, key, number: 3, value: 1 })).toMatchObject({ status: 410 });
    expect(await api.call("fenced/get", { lease, key })).toMatchObject({ status: 410 });
  });

  test.each([3600, "3600"])("refuses a ttl of %j, which has no unit", async (ttl) => {
    const answer = await api.call("fenced/set", { lease: await acquire(), key, number: 1, value: 1, ttl });
    expect(answer).toMatchObject(
      problem(400, { field: "ttl", detail: expect.stringContaining("with a unit") }),
    );
    expect(await site.command("GET", key)).toBeNull();
  });

  test("lets no late or repeated write undo a later one, and says when a number is spent", async () => {
    const lease = await acquire();
    const set = (number, value) => api.call("fenced/set", { lease, key, number, value });
    const late = holdBack(unavailable);
    site.harm("fencedWrite", late);
    await set(1, "old");
    for (const _ of ["first", "repeat"]) expect(await set(2, "new")).toMatchObject({ status: 200 });
    await late.deliver();
    for (const number of [1, 2])
      expect(await set(number, "old")).toMatchObject(problem(409, { code: "conflict", field: "number" }));
    expect(await site.command("GET", key)).toBe("new");
    const [numberKey] = await site.command("KEYS", "*:write:*");
    expect(await site.command("TTL", numberKey)).toBeGreaterThan(3600);
  });

  test("refuses a reader's write, and a key of another type", async () => {
    const lease = await acquire({ mode: "read" });
    expect(await api.call("fenced/del", { lease, key, number: 1 })).toMatchObject(
      problem(400, { field: "lease" }),
    );
    await site.command("LPUSH", key, "x");
    expect(await api.call("fenced/get", { lease, key })).toMatchObject(problem(400, { field: "key" }));
  });
});

describe("DATA_PREFIXES", () => {
  test.each(["secret", " app:a", "APP:a", "edgelock:lock:{n}"])("keeps every route from %j", async (key) => {
    const { transaction, lease } = await begin();
    const forged = altered(transaction, { name: ["app:a", key] });
    site.requests.length = 0;
    for (const [path, body] of [
      ["transactions/begin", { keys: ["app:a", key] }],
      ["transactions/commit", { transaction, writes: [{ key, value: 1 }] }],
      ["transactions/commit", { transaction: forged, writes: [] }],
      ["transactions/abort", { transaction: forged }],
      ["fenced/get", { lease, key }],
      ["fenced/set", { lease, key, number: 1, value: 1 }],
      ["fenced/del", { lease, key, number: 1 }],
    ])
      expect(await api.call(path, body), path).toMatchObject(FORBIDDEN);
    expect(site.requests).toEqual([]);
  });

  test("a handle that is cut short, or is of another kind, is no transaction", async () => {
    const { transaction, lease } = await begin();
    for (const wrong of [lease, transaction.slice(0, -4), altered(transaction, { space: "once" })])
      expect(await commit({ transaction: wrong })).toMatchObject(problem(400, { field: "transaction" }));
  });
});

test("an inventory is shared with the SDK, and a late retry takes nothing after a cancel", async () => {
  const gig = { name: "gig", stock: 3, perOwner: 2 };
  const call = (action, body, options) => api.ok(`inventory/${action}`, { ...gig, ...body }, options);
  expect(await api.ok("inventory/inspect", { name: "gig" })).toEqual({});
  const [order, retry] = [{ id: 1, units: 2, owner: "ann" }, withKey(crypto.randomUUID())];
  expect(await call("reserve", order, retry)).toMatchObject({ status: "reserved", units: 2 });
  expect(await call("reserve", { id: 2, owner: "ann" })).toEqual({ status: "over-limit" });
  expect(await call("cancel", { id: 1 })).toEqual({ status: "cancelled" });
  await call("reserve", order, retry);
  expect(await call("peek")).toEqual({ available: 3, reserved: 0, sold: 0 });

  await inventory(site.locks(), "gig", { stock: 3 }).reserve(3);
  expect(await call("confirm", { id: 3 })).toEqual({ status: "confirmed", units: 1 });
  expect(await api.ok("inventory/inspect", { name: "gig" })).toEqual({
    stock: 3,
    available: 2,
    reserved: 0,
    sold: 1,
  });
  expect(await call("refund", { id: 3 })).toEqual({ status: "refunded" });
  await call("clear");
  expect(await call("refund", { id: 3 })).toEqual({ status: "not-sold" });
});

test("credits are added, resized, settled, refunded in part and looked up", async () => {
  const team = { name: "team", remember: "30d", id: 1 };
  const call = (action, body) => api.ok(`inventory/${action}`, { ...team, ...body });
  expect(await call("add", { units: 100 })).toEqual({ status: "added", units: 100 });
  await call("reserve", { units: 10, ttl: "1h" });
  expect(await call("reserve", { units: 80, resize: true })).toMatchObject({ status: "reserved", units: 80 });
  expect(await call("confirm", { units: 60 })).toEqual({ status: "confirmed", units: 60 });
  expect(await call("refund", { keep: 20 })).toEqual({ status: "confirmed", units: 20 });
  expect(await call("get")).toEqual({ status: "confirmed", units: 20 });
  expect(await api.ok("inventory/inspect", { name: "team" })).toMatchObject({ stock: 100, available: 80 });
});

test("a cart is shared with the SDK, and says which item refused", async () => {
  const items = [
    { name: "adult", stock: 5, units: 2, perOwner: null },
    { name: "vip", stock: 1 },
  ];
  const call = (action, id) => api.ok(`cart/${action}`, { items, id });
  expect(await call("reserve", 1)).toMatchObject({ status: "reserved", units: [2, 1] });
  expect(await call("reserve", 2)).toEqual({ status: "sold-out", item: 1 });
  expect(await call("cancel", 1)).toEqual({ status: "cancelled" });
  expect(await call("confirm", 2)).toEqual({ status: "confirmed", units: [2, 1] });
  expect(await inventory(site.locks(), "adult").get(2)).toEqual({ status: "confirmed", units: 2 });
  expect(await call("refund", 2)).toEqual({ status: "refunded" });
});

test.each([
  ["inventory/reserve", { name: "a", id: 1, stock: null }, "stock"],
  ["inventory/reserve", { name: "a", id: 1, ttl: 3600 }, "ttl"],
  ["inventory/refund", { name: "a", id: 1, keep: null }, "keep"],
  ["inventory/refund", { name: "a", id: 1, units: 40 }, "units"],
  ["cart/reserve", { items: [{ name: "a" }, { name: "a" }], id: 1 }, "items"],
])("%s refuses %j", async (path, body, field) => {
  expect(await api.call(path, body)).toMatchObject(problem(400, { field }));
});
