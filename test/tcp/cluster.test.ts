import { createLocks, fenced, transaction } from "edgelock";
import { redisMetrics } from "edgelock/metrics";
import { bloomFilter, cart, counter, inventory, latch, mapCache, rateLimiter, topic } from "edgelock/objects";
import { afterAll, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { startRedisCluster } from "../../tooling/redis-cluster.js";
import { failure, holdersOf, range, sleep, until } from "../support/helpers.js";
import { clientOf, clusterClientOf, LIBRARIES } from "./clients.js";

const NEEDS_A_TAG = { name: "InvalidArgumentError", message: expect.stringContaining("share a {tag}") };

let cluster;
beforeAll(async () => {
  cluster = await startRedisCluster({ hasReplicas: false, nodeTimeoutMs: 60_000 });
});
afterAll(() => cluster.close());
beforeEach(() => Promise.all(cluster.masters.map((master) => master.command("FLUSHALL"))));

const keysByMaster = () => Promise.all(cluster.masters.map((master) => master.command("KEYS", "*")));

async function listAll(locks, options) {
  const names = [];
  let cursor;
  do {
    const page = await locks.list({ ...options, cursor });
    names.push(...page.locks.map(({ name }) => name));
    cursor = page.cursor;
  } while (cursor);
  return names.sort();
}

describe.for(LIBRARIES)("%s", (library) => {
  async function setUp(options) {
    const redis = await clusterClientOf(library, cluster, options);
    return { redis, locks: createLocks({ redis }) };
  }

  test.for(["é * a{}b{c}", "{tag}:a"])("every call on the one name %j works", async (name) => {
    const { locks } = await setUp();
    const lease = await locks.acquire(name);
    expect(await locks.tryAcquire(name)).toBe(null);
    await lease.checkpoint();
    expect(await locks.resume(await lease.handOff({ ttl: "1min" }), () => "resumed")).toBe("resumed");
    expect(await locks.singleFlight(name, () => "loaded", { cacheFor: "1min" })).toBe("loaded");
    expect((await locks.debounce(name, () => {}, { quietFor: "100ms" })).status).toBe("ran");
    await locks.once(name, () => 1);
    expect((await locks.once(name, () => 2)).value).toBe(1);
    expect(await locks.forget(name)).toBe(true);
    expect(await counter(locks, name).add()).toBe(1);
    expect((await inventory(locks, name, { stock: 1 }).reserve("id")).status).toBe("reserved");
    expect((await rateLimiter(locks, name, { limit: 1, per: "1h" }).tryAcquire()).allowed).toBe(true);
    expect((await latch(locks, name, { count: 1 }).countDown(1)).isLast).toBe(true);
    expect(await bloomFilter(locks, name, { capacity: 10, errorRate: 0.1 }).add("x")).toBe(true);
    await mapCache(locks, name).set("k", "v");
    expect(await mapCache(locks, name).get("k")).toBe("v");
    await topic(locks, name).publish("m");
    expect(await topic(locks, name).read()).toMatchObject([{ value: "m" }]);
  });

  test("onceEach runs each key once, and its records spread over the masters", async () => {
    const { locks } = await setUp();
    const work = vi.fn();
    const ids = range(60).map((index) => `id:${index}`);
    for (const _ of range(2)) await locks.onceEach(ids, work);
    expect(work).toHaveBeenCalledTimes(60);
    for (const keys of await keysByMaster()) expect(keys.length).toBeGreaterThan(10);
  });

  test("list finds the names of every master, past other keys", async () => {
    const { redis, locks } = await setUp();
    await Promise.all(range(3000).map((index) => redis.set(`other:${index}`, "x")));
    const names = range(30).map((index) => (index % 2 ? `job:${index}` : `job:{${index}}`));
    for (const name of [...names, "x{{job}"]) await locks.acquire(name);
    expect(await listAll(locks, { prefix: "job" })).toEqual(names.sort());
    expect(await listAll(locks, { prefix: "job:{1" })).toEqual(
      names.filter((name) => name.startsWith("job:{1")),
    );
    expect(await failure(locks.list({ cursor: "0007" }))).toMatchObject({ argument: "cursor" });
  });

  test("metrics are counted", async () => {
    const { redis } = await setUp();
    const metrics = redisMetrics({ redis });
    await createLocks({ redis, onEvent: metrics.onEvent }).withLock("stock:1", () => {});
    await expect.poll(metrics.prometheus).toContain('edgelock_acquired_total{group="stock"} 1');
  });

  test.for(["{t}", "{é *\n}", "{{a}"])("names and keys that share the tag %j go in one call", async (tag) => {
    const { redis, locks } = await setUp();
    const names = [`a:${tag}`, `${tag}:b`];
    await locks.withLock(names, async (lease) => {
      expect(await locks.tryAcquire(names[1])).toBe(null);
      expect(await holdersOf(locks, names[0])).toMatchObject([{ names }]);
      await fenced(lease).set(names[0], 10);
    });
    const move = (tx) => {
      tx.set(names[0], tx.get(names[0]) - 1);
      tx.set(names[1], (tx.get(names[1]) ?? 0) + 1);
    };
    for (const _ of range(2)) await transaction(locks, names, move, { once: `move:${tag}` });
    expect(await redis.get(names[0])).toBe("9");
    expect(await redis.get(names[1])).toBe("1");
  });

  test("a cart takes from inventories that share a tag, and from no others", async () => {
    const { locks } = await setUp();
    const [adult, vip, other] = ["{gig}:adult", "{gig}:vip", "{fair}:adult"].map((name) =>
      inventory(locks, name, { stock: 3 }),
    );
    const tickets = cart([
      { from: adult, units: 2 },
      { from: vip, units: 1 },
    ]);
    expect((await tickets.reserve("ann")).status).toBe("reserved");
    expect((await tickets.reserve("bob")).status).toBe("sold-out");
    await tickets.confirm("ann");
    const mixed = cart([
      { from: vip, units: 1 },
      { from: other, units: 1 },
    ]);
    expect(await failure(mixed.reserve("cy"))).toMatchObject(NEEDS_A_TAG);
    expect(await adult.peek()).toMatchObject({ sold: 2, available: 1 });
    expect(await vip.peek()).toMatchObject({ sold: 1, available: 2 });
  });

  test("a once key that is a list can carry the tag", async () => {
    const { redis, locks } = await setUp();
    const add = (tx) => tx.set("{acct}:a", (tx.get("{acct}:a") ?? 0) + 1);
    for (const _ of range(2)) await transaction(locks, "{acct}:a", add, { once: ["transfer", "{acct}", 7] });
    expect(await redis.get("{acct}:a")).toBe("1");
  });

  test("a once key with the wrong tag fails no transaction that was made with it", async () => {
    const { redis, locks } = await setUp();
    const add = (once) =>
      transaction(locks, "{t}n", (tx) => tx.set("{t}n", (tx.get("{t}n") ?? 0) + 1), { once });
    const [, refused] = await Promise.all([add("{t}1"), failure(add("{u}2")), add("{t}3"), add("{t}4")]);
    expect(refused).toMatchObject(NEEDS_A_TAG);
    expect(await redis.get("{t}n")).toBe("3");
  });

  test("a transaction on one plain key needs no tag", async () => {
    const { redis, locks } = await setUp();
    await transaction(locks, "wallet:7", (tx) => tx.set("wallet:7", 5));
    expect(await redis.get("wallet:7")).toBe("5");
  });

  test("names and keys with no tag in common are refused before any work", async () => {
    const { locks } = await setUp();
    const work = vi.fn();
    expect(await failure(locks.withLock(["a", "b"], work))).toMatchObject(NEEDS_A_TAG);
    expect(await failure(transaction(locks, ["{a}1", "{b}1"], work))).toMatchObject(NEEDS_A_TAG);
    expect(await failure(transaction(locks, "{a}1", work, { once: "id" }))).toMatchObject(NEEDS_A_TAG);
    expect(work).not.toHaveBeenCalled();
    expect((await keysByMaster()).flat()).toEqual([]);
    await locks.withLock("a", async (lease) => {
      expect(await failure(fenced(lease).set("b", 1))).toMatchObject(NEEDS_A_TAG);
      expect(lease.signal.aborted).toBe(false);
    });
  });

  test("only a name with a tag has a new form of key", async () => {
    const { locks } = await setUp();
    for (const name of ["a b", "x{t}"]) await locks.acquire(name);
    expect((await keysByMaster()).flat().sort()).toEqual([
      "edgelock:lock:{a%0020b}",
      "edgelock:lock:{t}{x%007bt%007d}",
    ]);
  });

  test("a client of one server is told that this is a cluster", async () => {
    const locks = createLocks({ redis: await clientOf(library, cluster.masters[0].url) });
    const error = await failure(locks.acquire("a"));
    expect(error).toMatchObject({ reason: "refused", message: expect.stringContaining("cluster client") });
  });

  test("a frozen master holds up no call to another", async () => {
    const { redis, locks } = await setUp();
    // "a" is on the last master and "b" on the first.
    for (const name of ["a", "b"]) await locks.withLock(name, () => {});
    const patient = createLocks({ redis, timeout: "1min" });
    cluster.masters[2].freeze();
    const stuck = Promise.all(range(1500).map((index) => counter(patient, `{a}${index}`).add()));
    const other = await locks.withLock("b", () => "ran").finally(cluster.masters[2].thaw);
    expect(other).toBe("ran");
    expect(new Set(await stuck)).toEqual(new Set([1]));
  });

  test("locks stay exclusive, and transfers exact, while their slot moves", async () => {
    const [{ redis }, rival] = [await setUp(), await setUp()];
    const clients = [redis, rival.redis].map((redis) => createLocks({ redis, timeout: "10s", wait: "50s" }));
    const [from, to] = ["{b}from", "{b}to"];
    let [isMoving, inside, mostInside, transfers] = [true, 0, 0, 0];
    async function caller(locks) {
      while (isMoving) {
        await locks.withLock("{b}lock", async () => {
          mostInside = Math.max(mostInside, ++inside);
          await sleep(2);
          inside--;
        });
        const move = (tx) => {
          tx.set(from, (tx.get(from) ?? 0) - 1);
          tx.set(to, (tx.get(to) ?? 0) + 1);
        };
        await transaction(locks, [from, to], move, { once: ["{b}", transfers++] });
      }
    }
    const callers = Promise.all([...clients, ...clients].map(caller));
    const slot = await cluster.slotOf("b");
    const [first, second] = cluster.masters;
    for (const [source, target] of [
      [first, second],
      [second, first],
    ]) {
      const enough = transfers + 5;
      await until(() => expect(transfers).toBeGreaterThan(enough));
      await source.command("CONFIG", "RESETSTAT");
      const finishMove = await cluster.beginMove(slot, source, target);
      await expect.poll(() => source.command("INFO", "errorstats")).toContain("TRYAGAIN");
      await finishMove();
    }
    isMoving = false;
    await callers;
    await cluster.untilSettled(cluster.masters);
    expect(mostInside).toBe(1);
    expect(await redis.get(to)).toBe(String(transfers));
    expect(await redis.get(from)).toBe(String(-transfers));
  });
});
