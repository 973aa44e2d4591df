/** What the other kinds gain over the mutex. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { type Row, row } from "../report.js";

const CALLERS = 50;
const ROUNDS = 4;

/** Each caller takes the lock several times in a row, and every twentieth section is a write. */
async function readHeavyMs(db: DistantRedis, readMode: "read" | "write"): Promise<number> {
  const name = crypto.randomUUID();
  const startedAt = performance.now();
  await Promise.all(
    Array.from({ length: CALLERS }, async (_, caller) => {
      const locks = createLocks({ redis: db.client(), wait: "30s" });
      for (let round = 0; round < ROUNDS; round++) {
        const mode = (round * CALLERS + caller) % 20 === 10 ? "write" : readMode;
        await locks.withLock(name, () => sleep(20), { mode });
      }
    }),
  );
  return performance.now() - startedAt;
}

export async function kinds(db: DistantRedis): Promise<Row[]> {
  const speedUp = (await readHeavyMs(db, "write")) / (await readHeavyMs(db, "read"));
  const locks = createLocks({ redis: db.client() });
  const tenNames = Array.from({ length: 10 }, (_, index) => `account:${index}`);
  const multi = await db.measure(() => locks.withLock(tenNames, () => {}));
  return [
    row("50 callers, 95% reads of 20 ms: times sooner than the mutex", { edgelock: speedUp }),
    row("Uncontended multi-lock of 10 names: requests", { edgelock: multi.requests }),
    row("Uncontended multi-lock of 10 names: billed", { edgelock: multi.billed }),
  ];
}
