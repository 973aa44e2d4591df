/** How much of its capacity a lock grants, by kind, load, the way that callers leave, and the spread of holds. */
import { Semaphore } from "redis-semaphore";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { asIoredis } from "../libraries.js";
import { type Caller, edgelockCaller, HOLDS, KINDS, LEAVINGS, type Load, mortal, offer } from "../load.js";
import { type Row, row } from "../report.js";

const TIMES = [0.5, 1, 2, 5];
const TIMING = { holdMs: 100, roundTripMs: 20, patienceMs: 2000, measureMs: 8000 };

/** It has no queue, so it cannot tell the ways of leaving apart. */
const redisSemaphoreCaller =
  (db: DistantRedis): Caller =>
  async ({ name, limit = 1 }, { patienceMs }, work, isDead) => {
    const options = {
      lockTimeout: 30_000,
      acquireTimeout: patienceMs,
      retryInterval: 10,
      refreshInterval: 0,
    };
    const semaphore = new Semaphore(asIoredis(mortal(db.client(), isDead)), String(name), limit, options);
    await semaphore.acquire();
    await work();
    await semaphore.release();
  };

/** `batches` of loads run one after another, and the loads of a batch at once, each on a name of its own. */
async function sharesOf(
  load: Omit<Load, "times">,
  caller: Caller,
  batches: number[][],
): Promise<Row["figures"]> {
  const figures: Row["figures"] = Object.fromEntries(TIMES.map((times) => [`${times} times`, 0]));
  for (const batch of batches) {
    await Promise.all(
      batch.map(async (times) => {
        figures[`${times} times`] = Math.round(100 * (await offer({ ...load, times }, caller)).share) / 100;
      }),
    );
  }
  return figures;
}

export async function liveness(db: DistantRedis): Promise<Row[]> {
  const rows: Row[] = [];
  const edgelock = edgelockCaller(() => [db.client()]);
  for (const [title, kind] of Object.entries(KINDS)) {
    for (const holds of Object.keys(HOLDS) as Load["holds"][]) {
      for (const leaving of LEAVINGS) {
        const shares = await sharesOf({ ...TIMING, kind, holds, leaving }, edgelock, [TIMES]);
        rows.push(row(`${title}, ${holds}, ${leaving}`, shares));
      }
      if (title !== "mutex" && title !== "semaphore") continue;
      const load = { ...TIMING, kind, holds, leaving: "wait" } as const;
      const shares = await sharesOf(load, redisSemaphoreCaller(db), [[0.5, 1, 2], [5]]);
      rows.push(row(`${title}, ${holds}: redis-semaphore`, shares));
    }
  }
  return rows;
}
