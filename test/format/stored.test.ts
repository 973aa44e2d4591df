/** Records as format 1 first had them. A database may still hold such records, so never edit the fixture. */

import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { redisMetrics } from "edgelock/metrics";
import { bloomFilter, counter, mapCache, rateLimiter, topic } from "edgelock/objects";
import { expect, test } from "vitest";
import { carriedEither } from "../../src/guards/carried.js";
import { clientOf } from "../../src/locks/create-locks.js";
import { failure, holdersOf, RUNNING } from "../support/helpers.js";
import { setUp } from "../support/site.js";
import { hasDefaultTtl, restore } from "./restore.js";
import fixture from "./v1.json";

const never = expect.unreachable;

test("holders, waiters, leases and tickets", async () => {
  const { locks } = await restore(fixture);
  expect(await locks.inspect("stock:42 中")).toEqual({
    holders: [
      {
        token: 1798700000020000,
        mode: "write",
        holds: 2,
        label: "checkout; 1",
        heldMs: 0,
        remainingMs: 30_000,
      },
    ],
    waiters: 1,
  });
  expect(await holdersOf(locks, "report")).toMatchObject([{ mode: "read" }]);
  expect(await holdersOf(locks, "pool")).toMatchObject([{ limit: 3, permits: 2 }]);
  expect((await locks.resume(fixture.ticket)).name).toEqual(["a", "b"]);

  const carried = carriedEither(clientOf(locks), fixture.lease);
  await carried.extend({ ttlMs: carried.hold.ttlMs });
  await carriedEither(clientOf(locks), fixture.lease).release();
  expect(await holdersOf(locks, "stock:42 中")).toMatchObject([{ holds: 1 }]);
  await locks.forceRelease("stock:42 中", { token: 1798700000020000 });
  expect(await locks.tryAcquire("stock:42 中"), "the waiter comes first").toBeNull();
});

test("a ticket that does not say whether its ttl was chosen counts it as chosen", async () => {
  const { locks } = await restore(fixture);
  const lease = await locks.resume(fixture.ticket);
  expect(hasDefaultTtl(await lease.handOff())).toBe(false);
});

test("the guards' results", async () => {
  const { locks } = await restore(fixture);
  expect(
    await Promise.all(["paid", "void", "large", "running"].map((key) => locks.once(key, never))),
  ).toStrictEqual([
    { status: "replayed", value: { id: "123", total: 5 } },
    { status: "replayed", value: undefined },
    { status: "done" },
    RUNNING,
  ]);
  expect(await locks.singleFlight("product", never, { cacheFor: "1h" })).toEqual([1, null]);

  const request = () =>
    new Request("https://shop.example/orders?a=1", {
      method: "POST",
      headers: { "idempotency-key": "k1" },
      body: "{}",
    });
  const webhook = await webhookGuard(
    locks,
    { name: "stripe:eu", verify: () => true, key: () => "evt_1" },
    never,
  )(request());
  const order = await idempotencyGuard(locks, { scope: () => "u1" }, never)(request());
  expect(await webhook.text()).toBe("ok");
  expect([order.status, order.headers.get("location"), await order.text()]).toEqual([
    201,
    "/orders/1",
    "created",
  ]);
});

test("objects and metrics", async () => {
  const { site, locks } = await restore(fixture);
  expect(await rateLimiter(locks, "sms", { limit: 5, per: "1h" }).tryAcquire()).toMatchObject({
    remaining: 2,
  });
  expect(await counter(locks, "orders").get()).toBe(Number.MAX_SAFE_INTEGER);
  expect(
    await bloomFilter(locks, "seen", { capacity: 1000, errorRate: 0.01 }).has(["apple", "中", "pear"]),
  ).toEqual([true, true, false]);
  expect(await mapCache(locks, "carts").entries()).toEqual({
    entries: [
      { key: "u 1", value: { units: 2 } },
      { key: "u2", value: "null" },
    ],
  });
  expect(await topic(locks, "news").read({ after: "1798700000020-1" })).toEqual([
    { id: "1798700000020-2", value: { n: 2 } },
  ]);
  expect(await redisMetrics({ redis: site.client() }).read()).toMatchObject([
    { group: "stock", acquired: 1, wait: { sumMs: 40 } },
  ]);
});

test("a record of a later format is refused, and left as it is", async () => {
  const { site, locks } = await setUp();
  await site.command("SET", "edgelock:lock:{a}", "v2 anything");
  await site.command("SET", "edgelock:once:{a}:result", "v2 anything");
  for (const call of [() => locks.acquire("a"), () => locks.once("a", never)]) {
    expect(await failure(call())).toMatchObject({ name: "RedisUnavailableError", reason: "refused" });
  }
  expect(await site.command("GET", "edgelock:lock:{a}")).toBe("v2 anything");
});
