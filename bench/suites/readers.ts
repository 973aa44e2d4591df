/** A lock with many holders at once. */
import { createLocks } from "../../src/index.js";
import type { DistantRedis } from "../../tooling/distant-redis.js";
import { type Row, row } from "../report.js";

const READ = { mode: "read", ttl: "5min" } as const;

export async function readers(db: DistantRedis): Promise<Row[]> {
  await db.setRoundTrip(0);
  const locks = createLocks({ redis: db.client() });

  async function scriptMsBeside(others: number): Promise<number> {
    const name = crypto.randomUUID();
    for (let held = 0; held < others; held++) await locks.acquire(name, READ);
    const { scriptMs, scriptCalls } = await db.measure(async () => {
      for (let round = 0; round < 200; round++) await locks.withLock(name, () => {}, READ);
    });
    return scriptMs / scriptCalls;
  }

  const [aloneMs, crowdedMs] = [await scriptMsBeside(0), await scriptMsBeside(1000)];
  await db.setRoundTrip(20);
  const name = crypto.randomUUID();
  const burst = await Promise.allSettled(Array.from({ length: 2000 }, () => locks.acquire(name, READ)));
  return [
    row("A script beside 1,000 readers: ms of Redis time", { edgelock: crowdedMs }),
    row("The same, over a lone reader's", { edgelock: crowdedMs / aloneMs }),
    row("2,000 readers at once: errors", {
      edgelock: burst.filter(({ status }) => status === "rejected").length,
    }),
  ];
}
