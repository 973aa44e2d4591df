/** Over TCP on loopback, beside redis-semaphore on its own `ioredis`. Callers and servers share the machine. */
import { Cluster, Redis } from "ioredis";
import { createClient } from "redis";
import { Mutex } from "redis-semaphore";
import { type AnyRedisClient, createLocks, transaction } from "../../src/index.js";
import { startRedisCluster } from "../../tooling/redis-cluster.js";
import { type RedisNode, startRedisNode } from "../../tooling/redis-node.js";
import { percentile, sum } from "../../tooling/statistics.js";
import { pick, type Row, row } from "../report.js";

const ROUNDS = 3;
const ROUND_MS = 1000;

/** `lock` takes a lock and releases it. `change` adds one to a key, under its lock. */
type Calls = Record<"lock" | "change", (name: string) => Promise<unknown>>;

function edgelockOn(redis: AnyRedisClient): Calls {
  const locks = createLocks({ redis, wait: "1min" });
  return {
    lock: (name) => locks.withLock(name, () => {}),
    change: (key) => transaction(locks, key, (tx) => tx.set(key, Number(tx.get(key)) + 1)),
  };
}

function semaphoreOn(redis: Redis): Calls {
  async function lock(name: string, work?: () => Promise<unknown>): Promise<void> {
    const mutex = new Mutex(redis, name, { acquireTimeout: 60_000 });
    await mutex.acquire();
    await work?.();
    await mutex.release();
  }
  return { lock, change: (key) => lock(key, async () => redis.set(key, Number(await redis.get(key)) + 1)) };
}

async function cpuSeconds(node: RedisNode): Promise<number> {
  const info = String(await node.command("INFO", "cpu"));
  return sum([...info.matchAll(/^used_cpu_(?:sys|user):([\d.]+)/gm)].map(([, seconds]) => Number(seconds)));
}

/** Each caller makes one call after another for a round. Gives how long each call took. */
async function runRound(callers: number, call: (caller: number) => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  const endsAt = performance.now() + ROUND_MS;
  async function loop(_: unknown, caller: number): Promise<void> {
    for (let at = performance.now(); at < endsAt; at = performance.now()) {
      await call(caller);
      times.push(performance.now() - at);
    }
  }
  await Promise.all(Array.from({ length: callers }, loop));
  return times;
}

interface Figures {
  perSecond: number;
  slowestMs: number;
  perRedisSecond: number;
}

async function measure(node: RedisNode, ...round: Parameters<typeof runRound>): Promise<Figures> {
  await node.command("FLUSHALL");
  const [cpuBefore, startedAt] = [await cpuSeconds(node), performance.now()];
  const times = await runRound(...round);
  return {
    perSecond: (1000 * times.length) / (performance.now() - startedAt),
    slowestMs: percentile(times, 100),
    perRedisSecond: times.length / ((await cpuSeconds(node)) - cpuBefore),
  };
}

const newName = (): string => crypto.randomUUID();

const CROWDS = [
  { title: "alone", callers: 1, name: newName },
  { title: "100 callers on their own names", callers: 100, name: newName, also: "perRedisSecond" },
  { title: "20 callers on one name", callers: 20, name: () => "hot", also: "slowestMs" },
] as const;

const UNITS = { perSecond: "a second", perRedisSecond: "a second of Redis's CPU", slowestMs: "slowest, ms" };

async function onOneServer(): Promise<Row[]> {
  const node = await startRedisNode();
  const [ours, theirs] = [new Redis(node.url), new Redis(node.url)];
  const nodeRedis = await createClient({ url: node.url }).connect();
  const libraries = {
    "edgelock, ioredis": edgelockOn(ours),
    "edgelock, node-redis": edgelockOn(nodeRedis),
    "redis-semaphore": semaphoreOn(theirs),
  };
  const rows: Row[] = [];
  for (const kind of ["lock", "change"] as const) {
    for (const crowd of CROWDS) {
      const rounds: Record<string, Figures[]> = {};
      // The libraries take turns, so that a busy moment of the machine does not fall on one alone.
      for (let round = 0; round < ROUNDS; round++) {
        for (const [library, calls] of Object.entries(libraries)) {
          const figures = await measure(node, crowd.callers, () => calls[kind](crowd.name()));
          rounds[library] = [...(rounds[library] ?? []), figures];
        }
      }
      for (const figure of ["perSecond", ...("also" in crowd ? [crowd.also] : [])] as const) {
        const median = (all: Figures[]): number =>
          percentile(
            all.map((each) => each[figure]),
            50,
          );
        rows.push(row(`A ${kind}, ${crowd.title}: ${UNITS[figure]}`, pick(rounds, median)));
      }
    }
  }
  for (const client of [ours, theirs]) client.disconnect();
  nodeRedis.destroy();
  await node.close();
  return rows;
}

async function onCluster(): Promise<Row[]> {
  const { masters, close } = await startRedisCluster({ hasReplicas: false, nodeTimeoutMs: 60_000 });
  const redis = new Cluster(masters.map(({ address }) => address));
  const { lock } = edgelockOn(redis);
  await Promise.all(
    Array.from({ length: 100 }, async (_, caller) => {
      for (let turn = 0; turn < 100; turn++) await lock(`order:${100 * turn + caller}`);
    }),
  );
  // Each lock leaves one key, for a minute.
  const locks = await Promise.all(masters.map(async (master) => Number(await master.command("DBSIZE"))));
  redis.disconnect();
  await close();
  return locks.map((count, index) =>
    row(`10,000 locks on a cluster: % on master ${index + 1}`, {
      "edgelock, ioredis": (100 * count) / sum(locks),
    }),
  );
}

export const tcp = async (): Promise<Row[]> => [...(await onOneServer()), ...(await onCluster())];
