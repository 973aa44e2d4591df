/** Many callers of one `singleFlight` key, on one client. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { percentile } from "../../tooling/statistics.js";
import { type Row, row } from "../report.js";

const CALLERS = 100;
const ARRIVALS_MS = 100;
const LOAD_MS = 300;
const ROUNDS = 5;

export async function sharedLoad(db: DistantRedis): Promise<Row[]> {
  const locks = createLocks({ redis: db.client() });

  async function crowd(): Promise<void> {
    const key = crypto.randomUUID();
    async function call(_: unknown, index: number): Promise<void> {
      await sleep((index * ARRIVALS_MS) / CALLERS);
      await locks.singleFlight(key, () => sleep(LOAD_MS, "value"), { cacheFor: "1min" });
    }
    await Promise.all(Array.from({ length: CALLERS }, call));
  }

  // The first round only loads the scripts.
  await crowd();
  const billed: number[] = [];
  while (billed.length < ROUNDS) billed.push((await db.measure(crowd)).billed / CALLERS);
  const workload = `${CALLERS} callers of one ${LOAD_MS} ms load: billed for each`;
  return [row(workload, { edgelock: percentile(billed, 50) })];
}
