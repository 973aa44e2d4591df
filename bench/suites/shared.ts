/** Many callers in one process, on one client for each library. */
import { Lock } from "@upstash/lock";
import type { Redis } from "@upstash/redis";
import { createLocks, transaction } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { percentile } from "../../tooling/statistics.js";
import { type Row, row } from "../report.js";
import { sharedLoad } from "./shared-load.js";

type Job = (name: string) => Promise<unknown>;

const ROUNDS = 5;
const ROUND_MS = 1000;
export const PEER = "@upstash/lock";

export function withPeerLock(redis: Redis, work: Job): Job {
  return async (name) => {
    const retry = { attempts: 6000, delay: 100 };
    // Its types name the CommonJS build of the same client.
    const lock = new Lock({ id: `lock:${name}`, redis: redis as never, lease: 30_000, retry });
    if (!(await lock.acquire())) throw new Error(`${PEER} gave up`);
    await work(name);
    await lock.release();
  };
}

/** Each caller does one job after another, on a name of its own. */
async function jobsPerSecond(job: Job, callers: number): Promise<number> {
  const startedAt = performance.now();
  let jobs = 0;
  async function loop(name: string): Promise<void> {
    for (; performance.now() - startedAt < ROUND_MS; jobs++) await job(name);
  }
  await Promise.all(Array.from({ length: callers }, () => loop(crypto.randomUUID())));
  return jobs / ((performance.now() - startedAt) / 1000);
}

/** The libraries take turns, so that a slow moment of the machine meets both. The first round only warms up. */
async function compare(
  workload: string,
  ours: () => Promise<number>,
  peers: () => Promise<number>,
): Promise<Row> {
  const rounds: { our: number; peer: number }[] = [];
  while (rounds.length <= ROUNDS) rounds.push({ our: await ours(), peer: await peers() });
  const median = (of: (round: (typeof rounds)[number]) => number): number =>
    percentile(rounds.slice(1).map(of), 50);
  return row(workload, {
    edgelock: median(({ our }) => our),
    [PEER]: median(({ peer }) => peer),
    ratio: median(({ our, peer }) => our / peer),
  });
}

export async function shared(db: DistantRedis): Promise<Row[]> {
  const [locks, redis] = [createLocks({ redis: db.client() }), db.client()];
  const idle = async (): Promise<void> => {};
  const workloads: [string, Job, Job][] = [
    ["Locks", (name) => locks.withLock(name, idle), withPeerLock(redis, idle)],
    [
      "Changes",
      (key) => transaction(locks, key, (tx) => tx.add(key, 1)),
      withPeerLock(redis, async (key) => redis.set(key, ((await redis.get<number>(key)) ?? 0) + 1)),
    ],
  ];
  const rows: Row[] = [];
  for (const [what, ours, peers] of workloads) {
    for (const callers of [1, 40, 200]) {
      const rateOf = (job: Job) => () => jobsPerSecond(job, callers);
      rows.push(await compare(`${what} a second, ${callers} at a time`, rateOf(ours), rateOf(peers)));
    }
  }
  return [...rows, ...(await sharedLoad(db))];
}
