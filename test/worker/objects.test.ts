import { counter, mapCache } from "edgelock/objects";
import { expect, test } from "vitest";
import { problem, useApi, withKey } from "../support/api.js";

const { api, site } = useApi();
const on = (kind, fixed) => (action, body, options) =>
  api.ok(`${kind}/${action}`, { name: "x", ...fixed, ...body }, options);

test("counter, where a retry with an Idempotency-Key counts once", async () => {
  const call = on("counters");
  const retry = withKey(crypto.randomUUID());
  expect(await call("set", { value: "40" })).toEqual({ value: 40 });
  expect([await call("add", {}, retry), await call("add", {}, retry), await call("add")]).toEqual([
    { value: 41 },
    { value: 41 },
    { value: 42 },
  ]);
  expect(await call("compare-and-set", { expected: 41, value: 0 })).toEqual({ set: false });
  await counter(site.locks(), "x").add(8);
  expect(await call("get")).toEqual({ value: 50 });
});

test("rate limiter", async () => {
  const rate = { limit: 3, per: "1h" };
  const call = on("rate-limiters", rate);
  expect(await call("acquire", { permits: 2 })).toEqual({
    allowed: true,
    grant: expect.any(String),
    remaining: 1,
    retryAfterMs: 0,
  });
  expect(await call("try-acquire", { permits: 2 })).toMatchObject({ allowed: false, remaining: 1 });
  expect(await api.call("rate-limiters/acquire", { name: "x", ...rate, permits: 2 })).toMatchObject({
    status: 429,
    body: { code: "rate-limited" },
  });
  expect(await api.call("rate-limiters/acquire", { name: "x", ...rate, per: "60" })).toMatchObject(
    problem(400, { field: "per" }),
  );
});

test("a retried refund or reset spares the permits taken since", async () => {
  const call = on("rate-limiters", { name: "refunded", limit: 3, per: "1h" });
  const retry = withKey(crypto.randomUUID());
  expect(await call("reset", {}, retry)).toEqual({ reset: true });
  const { grant } = await call("acquire", { permits: 3 });
  await call("reset", {}, retry);
  for (const _ of [1, 2])
    expect(await call("refund", { grant, permits: 1 }, retry)).toEqual({ refunded: 1, remaining: 1 });
  expect(await call("peek")).toEqual({ remaining: 1, retryAfterMs: 0 });
  await call("reset");
  expect(await call("peek")).toMatchObject({ remaining: 3 });
});

test("a limiter takes a list as its name and any cost, and refunds only its own grants", async () => {
  const limiter = { name: ["login", "undefined"], limit: 3, per: "1h" };
  const call = on("rate-limiters", limiter);
  const retry = withKey(crypto.randomUUID());
  const { grant } = await call("try-acquire", { permits: 2 }, retry);
  expect(await call("try-acquire", { permits: 2 }, retry)).toMatchObject({ grant });
  expect(await call("try-acquire", { permits: 0 })).toMatchObject({ allowed: true });
  expect(await call("try-acquire", { permits: 4 })).toEqual({
    allowed: false,
    remaining: 1,
    retryAfterMs: 3_600_000,
  });
  expect(await call("try-acquire", { limit: 0 })).toMatchObject({ allowed: false });
  const refused = [
    [{ grant, name: "login:undefined" }, "name"],
    [{ grant, name: "other" }, "grant"],
    [{ permits: 1 }, "grant"],
    [{ grant, permits: null }, "permits"],
  ];
  for (const [body, field] of refused)
    expect(await api.call("rate-limiters/refund", { ...limiter, ...body })).toMatchObject(
      problem(400, { field }),
    );
  expect(await call("refund", { grant })).toEqual({ refunded: 2, remaining: 3 });
});

test("latch", async () => {
  const call = on("latches", { count: 2 });
  expect(await call("count-down", { id: 1 })).toEqual({ isLast: false, remaining: 1 });
  expect(await api.call("latches/wait", { name: "x", count: 2, wait: 0 })).toMatchObject({ status: 409 });
  expect(await call("count-down", { id: "b" })).toEqual({ isLast: true, remaining: 0 });
  expect(await call("wait")).toEqual({ open: true });
});

test("Bloom filter", async () => {
  const call = on("bloom-filters", { capacity: 100, errorRate: 0.001 });
  expect(await call("add", { items: ["a", 1] })).toEqual({ added: [true, true] });
  expect(await call("has", { items: ["1", "b"] })).toEqual({ has: [true, false] });
});

test("map cache", async () => {
  const call = on("map-caches");
  await call("set", { key: "a", value: null, ttl: "1min" });
  await mapCache(site.locks(), "x").set("b", "null");
  expect([await call("get", { key: "a" }), await call("get", { key: "c" })]).toEqual([{ value: null }, {}]);
  expect(await call("delete", { key: "a" })).toEqual({ deleted: true });
  expect(await call("size")).toEqual({ size: 1 });
  expect(await call("entries", { cursor: null })).toEqual({ entries: [{ key: "b", value: "null" }] });
  expect(await api.call("map-caches/set", { name: "x", key: "a" })).toMatchObject(
    problem(400, { field: "value" }),
  );
});

test("topic", async () => {
  const call = on("topics");
  const ids = [];
  for (const value of ["a", "b", "c"]) ids.push((await call("publish", { value, retain: 1 })).id);
  expect(await call("read", { after: ids[1] })).toEqual({ messages: [{ id: ids[2], value: "c" }] });
  expect(await api.call("topics/read", { name: "x", after: ids[0] })).toMatchObject(
    problem(410, { reason: "missed" }),
  );
});

test("a retry may spell a value's keys in any order, but not its lists", async () => {
  const retry = withKey(crypto.randomUUID());
  const publish = (value) => api.call("topics/publish", `{"name":"x","value":${value}}`, retry);
  const { body } = await publish('{"a":1,"b":[{"c":1,"d":2},3]}');
  expect((await publish('{"b":[{"d":2,"c":1},3],"a":1}')).body).toEqual(body);
  await publish('{"a":1,"b":[3,{"c":1,"d":2}]}');
  expect((await on("topics")("read")).messages).toHaveLength(2);
  const deep = await publish("[".repeat(100_000) + "]".repeat(100_000));
  expect(deep).toMatchObject({ status: 400, body: { field: "value" } });
});
