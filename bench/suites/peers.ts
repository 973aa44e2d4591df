/** The mutex beside its peers, at a 20 ms round trip with holds of 10 to 30 ms. */
import { createLocks } from "../../src/index.js";
import type { DistantRedis, Usage } from "../../tooling/distant-redis.js";
import { percentile } from "../../tooling/statistics.js";
import { callersOf, medianCrowd, runCrowd, USUAL_HOLDS } from "../crowd.js";
import { forEachLibrary, LIBRARIES, type Library } from "../libraries.js";
import { pick, type Row, row } from "../report.js";

const ROUNDS = 50;

async function uncontended(db: DistantRedis, library: Library): Promise<Usage & { value: number }> {
  const section = library.connect(db.client());
  const idle = async (): Promise<void> => {};
  await section("warm-up", idle);
  const name = crypto.randomUUID();
  return db.measure(async () => {
    const times: number[] = [];
    while (times.length < ROUNDS) {
      const askedAt = performance.now();
      await section(name, idle);
      times.push(performance.now() - askedAt);
    }
    return percentile(times, 50);
  });
}

async function requestsToWaitOut(db: DistantRedis): Promise<number> {
  const lease = await createLocks({ redis: db.client() }).acquire("held");
  const { requests } = await db.measure(() =>
    createLocks({ redis: db.client() }).tryAcquire("held", { wait: "10s" }),
  );
  await lease.release();
  return requests;
}

export async function peers(db: DistantRedis): Promise<Row[]> {
  const crowdOf = (count: number, meanGapMs: number) => (library: Library) =>
    medianCrowd(3, (seed) => runCrowd(db, library, callersOf(count, USUAL_HOLDS, meanGapMs, seed), 20));
  const alone = await forEachLibrary(LIBRARIES, (library) => uncontended(db, library));
  const burst = await forEachLibrary(LIBRARIES, crowdOf(100, 0));
  const trickle = await forEachLibrary(LIBRARIES, crowdOf(150, 65));
  return [
    row(
      "Uncontended: requests a lock",
      pick(alone, ({ requests }) => requests / ROUNDS),
    ),
    row(
      "Uncontended: billed a lock",
      pick(alone, ({ billed }) => billed / ROUNDS),
    ),
    row(
      "Uncontended: median ms to lock and release",
      pick(alone, ({ value }) => value),
    ),
    row(
      "100 at once: requests a lock",
      pick(burst, (each) => each.requestsPerLock),
    ),
    row(
      "100 at once: billed a lock",
      pick(burst, (each) => each.billedPerLock),
    ),
    row(
      "100 at once: time to drain, over the limit",
      pick(burst, (each) => each.drainOverLimit),
    ),
    row(
      "Random arrivals: p99 wait, over the limit",
      pick(trickle, (each) => each.p99WaitOverLimit),
    ),
    row(
      "Random arrivals: requests a lock",
      pick(trickle, (each) => each.requestsPerLock),
    ),
    row(
      "Random arrivals: billed a lock",
      pick(trickle, (each) => each.billedPerLock),
    ),
    row("Waiting out 10 s on a held lock: requests", { edgelock: await requestsToWaitOut(db) }),
  ];
}
