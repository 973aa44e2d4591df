/** Many waiters on one name, and many names with no waiter. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { callersOf, runCrowd, USUAL_HOLDS } from "../crowd.js";
import { edgelockWith } from "../libraries.js";
import { type Row, row } from "../report.js";

const LANES = 16;
const KEY_LIFE_MS = 60_000;

function heapMib(): number {
  gc?.();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

async function manyNames(db: DistantRedis): Promise<Row[]> {
  await db.setRoundTrip(0);
  const locks = createLocks({ redis: db.client() });
  async function lockEach(count: number): Promise<{ perSecond: number; heapMib: number }> {
    await db.command("FLUSHALL");
    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < count) await locks.withLock(`item:${next++}`, () => {});
    };
    const startedAt = performance.now();
    await Promise.all(Array.from({ length: LANES }, lane));
    return { perSecond: (1000 * count) / (performance.now() - startedAt), heapMib: heapMib() };
  }

  await lockEach(5000);
  const [few, many] = [await lockEach(10_000), await lockEach(100_000)];
  // Redis takes a few seconds more to find every expired key.
  await sleep(KEY_LIFE_MS + 10_000);
  return [
    row("100,000 names: locks a second, over that at 10,000", { edgelock: many.perSecond / few.perSecond }),
    row("100,000 names: client heap, over that at 10,000", { edgelock: many.heapMib / few.heapMib }),
    row("100,000 names: keys left 70 s later", { edgelock: Number(await db.command("DBSIZE")) }),
  ];
}

export async function scale(db: DistantRedis): Promise<Row[]> {
  const crowd = await runCrowd(db, edgelockWith({ wait: "5min" }), callersOf(1000, USUAL_HOLDS), 20);
  return [
    row("1,000 waiters: requests a lock", { edgelock: crowd.requestsPerLock }),
    row("1,000 waiters: mean ms of Redis time a script", { edgelock: crowd.meanScriptMs }),
    row("1,000 waiters: drain", { edgelock: crowd.drainOverLimit }),
    ...(await manyNames(db)),
  ];
}
