/** Users' own keys, and the objects. */
import { fenced, transaction } from "edgelock";
import { bloomFilter, counter, inventory, latch, mapCache, rateLimiter, topic } from "edgelock/objects";
import type { Workloads } from "../serve.js";
import { keysOf, storingLarge } from "./inputs.js";

const BLOOM = { capacity: 10_000, errorRate: 0.01 };

async function inTurn<T>(object: T, ...calls: ((object: T) => Promise<unknown>)[]): Promise<void> {
  for (const call of calls) await call(object);
}

export const DATA: Workloads = {
  transaction: ({ locks, id }) => transaction(locks, id, (tx) => tx.set(id, tx.get(id) ?? 1)),
  "transaction, 100 KB": storingLarge(({ locks, id }, value) =>
    transaction(locks, id, (tx) => tx.set(id, value)),
  ),
  "fenced: set, get": ({ locks, id }) =>
    locks.withLock(id, (lease) =>
      inTurn(
        fenced(lease),
        (it) => it.set(id, 1),
        (it) => it.get(id),
      ),
    ),
  "rateLimiter: tryAcquire, acquire, peek, refund, reset": ({ locks, id }) =>
    inTurn(
      rateLimiter(locks, id, { limit: 9, per: "1min" }),
      (it) => it.tryAcquire(),
      async (it) => it.refund((await it.acquire()).grant),
      (it) => it.peek(),
      (it) => it.reset(),
    ),
  "latch: countDown, wait": ({ locks, id }) =>
    inTurn(
      latch(locks, id, { count: 1 }),
      (it) => it.countDown("a"),
      (it) => it.wait(),
    ),
  "counter: set, add, compareAndSet, get": ({ locks, id }) =>
    inTurn(
      counter(locks, id),
      (it) => it.set(1),
      (it) => it.add(),
      (it) => it.compareAndSet(2, 3),
      (it) => it.get(),
    ),
  "inventory: reserve, confirm, refund, cancel, peek": ({ locks, id }) =>
    inTurn(
      inventory(locks, id, { stock: 9 }),
      (it) => it.reserve("a"),
      (it) => it.confirm("a"),
      (it) => it.refund("a"),
      (it) => it.cancel("a"),
      (it) => it.peek(),
    ),
  "bloomFilter: add, has": ({ locks, id }) =>
    inTurn(
      bloomFilter(locks, "bloom", BLOOM),
      (it) => it.add(id),
      (it) => it.has(id),
    ),
  "bloomFilter: add, 100 items": ({ locks, id }) => bloomFilter(locks, "bloom", BLOOM).add(keysOf(id, 100)),
  "mapCache: set, get, size, entries, delete": ({ locks, id }) =>
    inTurn(
      mapCache(locks, id),
      (it) => it.set("a", 1),
      (it) => it.get("a"),
      (it) => it.size(),
      (it) => it.entries(),
      (it) => it.delete("a"),
    ),
  "mapCache: set, 100 KB": storingLarge(({ locks }, value) => mapCache(locks, "map").set("a", value)),
  "topic: publish, read": ({ locks, id }) =>
    inTurn(
      topic(locks, id),
      (it) => it.publish(1),
      (it) => it.read(),
    ),
};
