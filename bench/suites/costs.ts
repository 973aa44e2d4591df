/** Requests and billed commands for one call of each operation, on keys that already exist. */
import { createLocks, fenced, transaction } from "../../src/index.js";
import { redisMetrics } from "../../src/metrics/index.js";
import {
  bloomFilter,
  counter,
  inventory,
  latch,
  mapCache,
  rateLimiter,
  topic,
} from "../../src/objects/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { type Row, row } from "../report.js";

export async function costs(db: DistantRedis): Promise<Row[]> {
  const connection = { redis: db.client(), prefix: crypto.randomUUID() };
  const locks = createLocks(connection);
  const lease = await locks.acquire("held");
  const bloom = bloomFilter(locks, "a", { capacity: 1000, errorRate: 0.03 });
  const map = mapCache(locks, "a");
  const limiter = rateLimiter(locks, "b", { limit: 99, per: "1min" });
  await limiter.tryAcquire();
  const opened = latch(locks, "opened", { count: 1 });
  await opened.countDown("a");
  const metrics = redisMetrics(connection);
  const operations: Record<string, () => Promise<unknown>> = {
    "Ten `withLock` calls on one name under `Promise.all`": () =>
      Promise.all(Array.from({ length: 10 }, () => locks.withLock("a", () => {}))),
    "`withLock`, uncontended": () => locks.withLock("a", () => {}),
    "`transaction`, one key": () =>
      transaction(locks, "cost:a", (tx) => tx.set("cost:a", tx.get("cost:a") ?? 1)),
    "`transaction`, two keys and `once`": () =>
      transaction(locks, ["cost:a", "cost:b"], (tx) => ["cost:a", "cost:b"].map((key) => tx.set(key, 1)), {
        once: crypto.randomUUID(),
      }),
    "A poll, or a refused `tryAcquire`": () => locks.tryAcquire("held"),
    "`checkpoint`, or a heartbeat's renewal": () => lease.checkpoint(),
    "`fenced().get`": () => fenced(lease).get("a"),
    "`fenced().set`": () => fenced(lease).set("a", 1),
    "`inspect`": () => locks.inspect("held"),
    "`list`, a page": () => locks.list(),
    "A guard's first run": () => locks.once(crypto.randomUUID(), () => 1),
    "A guard's replay, or a cache hit": () => locks.once("a", () => 1),
    "`onceEach`, 100 quick new keys": () =>
      locks.onceEach(
        Array.from({ length: 100 }, () => crypto.randomUUID()),
        () => 1,
      ),
    "`debounce`, a lone call": () => locks.debounce("a", () => 1, { quietFor: 50 }),
    "`peek`": () => locks.peek("a"),
    "`once` and then `forget`": () => locks.once("b", () => 1).then(() => locks.forget("b")),
    "`invalidate`": () => locks.invalidate("a"),
    "`rateLimiter.tryAcquire`": () => rateLimiter(locks, "a", { limit: 9, per: "1min" }).tryAcquire(),
    "`rateLimiter.peek`": () => limiter.peek(),
    "`acquire` and then `rateLimiter.refund`": async () => limiter.refund((await limiter.acquire()).grant),
    "`tryAcquire` and then `rateLimiter.reset`": () => limiter.tryAcquire().then(() => limiter.reset()),
    "`latch.countDown`": () => latch(locks, "a", { count: 9 }).countDown(crypto.randomUUID()),
    "A poll of `latch.wait`": () => opened.wait(),
    "`inventory.reserve`": () => inventory(locks, "a", { stock: 9 }).reserve(crypto.randomUUID()),
    "`counter.add`": () => counter(locks, "a").add(),
    "`counter.get`": () => counter(locks, "a").get(),
    "`bloomFilter.add`, 1 item": () => bloom.add("a"),
    "`bloomFilter.has`, 1 item": () => bloom.has("a"),
    "`mapCache.set`": () => map.set("a", 1, { ttl: "1min" }),
    "`mapCache.get`": () => map.get("a"),
    "`topic.publish`": () => topic(locks, "a").publish(1),
    "`topic.read`, or a subscriber's poll": () => topic(locks, "a").read(),
    "Counting one lock for metrics": () =>
      metrics.onEvent({
        type: "released",
        kind: "lock",
        name: "a",
        token: 1,
        ref: "",
        waitedMs: 0,
        heldMs: 0,
      }),
    "`metrics.recent`": () => metrics.recent(),
    "`metrics.series`": () => metrics.series(),
  };

  const rows: Row[] = [];
  for (const [operation, call] of Object.entries(operations)) {
    await call();
    const { requests, billed } = await db.measure(call);
    rows.push(row(operation, { Requests: requests, Billed: billed }));
  }
  return rows;
}
