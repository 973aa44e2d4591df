/** One name that many callers of a process want at once, with their arrivals spread over 100 ms. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks, type Locks, transaction } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { percentile } from "../../tooling/statistics.js";
import { type Row, row } from "../report.js";
import { PEER, withPeerLock } from "./shared.js";

type Call = (name: string, index: number) => Promise<unknown>;

const SPREAD_MS = 100;
const CHANGES = 150;
const HOLDS = 100;

/** Resolves to the calls made a second, from the first arrival to the last answer. */
async function arrive(count: number, call: Call): Promise<number> {
  const [name, startedAt] = [crypto.randomUUID(), performance.now()];
  const arrivals = Array.from({ length: count }, (_, index) => sleep((index * SPREAD_MS) / count, index));
  await Promise.all(arrivals.map(async (arrival) => call(name, await arrival)));
  return count / ((performance.now() - startedAt) / 1000);
}

/** The first round only warms up. */
async function medianRate(call: Call): Promise<number> {
  const rates: number[] = [];
  while (rates.length <= 9) rates.push(await arrive(CHANGES, call));
  return percentile(rates.slice(1), 50);
}

async function changes(db: DistantRedis): Promise<Row[]> {
  const redis = db.client();
  const peer = await arrive(
    CHANGES,
    withPeerLock(redis, async (key) => redis.set(key, ((await redis.get<number>(key)) ?? 0) + 1)),
  );
  // Clients with Redis clients of their own share nothing, as separate processes do not.
  const clients = [1, 2, 3].map(() => createLocks({ redis: db.client() }));
  const add = (locks: Locks | undefined, key: string, options = {}) =>
    transaction(locks as Locks, key, (tx) => tx.add(key, 1), options);
  const workloads: Record<string, Call> = {
    "from one client": (key) => add(clients[0], key),
    "from three clients": (key, index) => add(clients[index % 3], key),
    "from one client, each with `once`": (key, index) => add(clients[0], key, { once: [key, index] }),
  };
  const rows: Row[] = [];
  for (const [how, call] of Object.entries(workloads)) {
    const edgelock = await medianRate(call);
    rows.push(
      row(`${CHANGES} changes to one key ${how}, a second`, {
        edgelock,
        [PEER]: peer,
        ratio: edgelock / peer,
      }),
    );
  }
  return rows;
}

async function holds(db: DistantRedis): Promise<Row[]> {
  const locks = createLocks({ redis: db.client() });
  const ours = await db.measure(() => arrive(HOLDS, (name) => locks.withLock(name, () => sleep(20))));
  const peer = await db.measure(() =>
    arrive(
      HOLDS,
      withPeerLock(db.client(), () => sleep(20)),
    ),
  );
  return (["requests", "billed"] as const).map((cost) =>
    row(`${HOLDS} locks of 20 ms on one name: ${cost} for each`, {
      edgelock: ours[cost] / HOLDS,
      [PEER]: peer[cost] / HOLDS,
      ratio: ours[cost] / peer[cost],
    }),
  );
}

async function crowd(db: DistantRedis): Promise<Row> {
  const [locks, key] = [createLocks({ redis: db.client() }), crypto.randomUUID()];
  await Promise.allSettled(
    Array.from({ length: 1000 }, () => transaction(locks, key, (tx) => tx.add(key, 1))),
  );
  return row("1,000 transactions at once on one key: committed", {
    edgelock: Number(await db.command("GET", key)),
  });
}

export const hot = async (db: DistantRedis): Promise<Row[]> => [
  ...(await changes(db)),
  ...(await holds(db)),
  await crowd(db),
];
