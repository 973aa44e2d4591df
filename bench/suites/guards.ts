/** What the guards cost, and how soon a stampede is served. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { type Row, row } from "../report.js";

const CALLERS = 50;

export async function guards(db: DistantRedis): Promise<Row[]> {
  const key = crypto.randomUUID();
  const locks = createLocks({ redis: db.client() });
  const first = await db.measure(() => locks.once(key, () => "paid"));
  const replay = await db.measure(() => locks.once(key, () => "paid"));

  let loads = 0;
  const load = (): Promise<number> => sleep(300, ++loads);
  const call = () => createLocks({ redis: db.client() }).singleFlight(key, load, { cacheFor: "10s" });
  const stampede = await db.measure(async () => {
    const startedAt = performance.now();
    await Promise.all(Array.from({ length: CALLERS }, call));
    return performance.now() - startedAt;
  });
  return [
    row("First run of `once`: requests", { edgelock: first.requests }),
    row("Replay: requests", { edgelock: replay.requests }),
    row("50 callers on a 300 ms load: loads", { edgelock: loads }),
    row("50 callers on a 300 ms load: ms until all are served", { edgelock: stampede.value }),
    row("50 callers on a 300 ms load: requests a caller", { edgelock: stampede.requests / CALLERS }),
  ];
}
