/** Whether the polling policy holds up away from the workload that it was tuned on. */
import type { DistantRedis } from "../../tooling/distant-redis.js";
import {
  afterOneLongHold,
  between,
  callersOf,
  type HoldTime,
  medianCrowd,
  runCrowd,
  USUAL_HOLDS,
} from "../crowd.js";
import { edgelock, forEachLibrary, upstashLock } from "../libraries.js";
import { pick, type Row, row } from "../report.js";

interface Workload {
  title: string;
  count?: number;
  roundTripMs?: number;
  holdTime?: HoldTime;
  everyTenthDies?: boolean;
}

/** Pareto with a shape of 1.2, from 5 ms, cut off at 2 s. */
const heavyTailed: HoldTime = (random) => Math.min(2000, 5 * random() ** (-1 / 1.2));

const WORKLOADS: Workload[] = [
  { title: "2 ms round trip", roundTripMs: 2 },
  { title: "100 ms round trip", roundTripMs: 100 },
  { title: "holds of 1 ms", holdTime: () => 1 },
  { title: "heavy-tailed holds, 5 ms to 2 s", holdTime: heavyTailed },
  {
    title: "the first hold takes 2 s",
    holdTime: afterOneLongHold,
  },
  { title: "a tenth of the waiters die", everyTenthDies: true },
  { title: "holds of 100 to 300 ms", count: 50, holdTime: between(100, 300) },
  { title: "holds of 0.5 to 1.5 s", count: 20, holdTime: between(500, 1500) },
  { title: "holds of 0.5 to 2 s", count: 5, holdTime: between(500, 2000) },
  { title: "holds of 2 s", count: 3, holdTime: () => 2000 },
];

export async function crowds(db: DistantRedis): Promise<Row[]> {
  const rows: Row[] = [];
  for (const { title, count = 100, roundTripMs = 20, holdTime = USUAL_HOLDS, everyTenthDies } of WORKLOADS) {
    const measuredMs = await db.setRoundTrip(roundTripMs);
    const callers = (seed: number) =>
      callersOf(count, holdTime, 0, seed).map((caller, index) => ({
        ...caller,
        dies: everyTenthDies && index % 10 === 9,
      }));
    const results = await forEachLibrary([edgelock, upstashLock], (library) =>
      medianCrowd(3, (seed) => runCrowd(db, library, callers(seed), measuredMs)),
    );
    rows.push(
      row(
        `${count} callers, ${title}: drain`,
        pick(results, (each) => each.drainOverLimit),
      ),
      row(
        "the same: requests a lock",
        pick(results, (each) => each.requestsPerLock),
      ),
    );
  }
  return rows;
}
