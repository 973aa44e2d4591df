/** Runs callers against one lock, and compares them with the best that a first-come lock could do. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Redis } from "@upstash/redis";
import type { DistantRedis } from "../tooling/distant-redis.js";
import { percentile, seededRandom } from "../tooling/statistics.js";
import type { Library } from "./libraries.js";

export interface Caller {
  arrivesAtMs: number;
  holdMs: number;
  /** Its process freezes for good after its first request. */
  dies?: boolean;
}

export interface CrowdResult {
  requestsPerLock: number;
  billedPerLock: number;
  drainOverLimit: number;
  p99WaitOverLimit: number;
  meanScriptMs: number;
}

export type HoldTime = (random: () => number, index: number) => number;

export const between =
  (least: number, most: number): HoldTime =>
  (random) =>
    least + (most - least) * random();

export const USUAL_HOLDS = between(10, 30);

export const afterOneLongHold: HoldTime = (random, index) =>
  index === 0 ? 2000 : USUAL_HOLDS(random, index);

/** `meanGapMs` of 0 has everyone arrive at once. */
export function callersOf(count: number, holdTime: HoldTime, meanGapMs = 0, seed = 1): Caller[] {
  const random = seededRandom(seed);
  let arrivesAtMs = 0;
  return Array.from({ length: count }, (_, index) => {
    arrivesAtMs -= meanGapMs * Math.log(random());
    return { arrivesAtMs, holdMs: Math.round(holdTime(random, index)) };
  });
}

/** The limit: callers enter in order of arrival, and each hand-over takes one round trip. */
function limitOf(callers: Caller[], roundTripMs: number): { drainMs: number; waits: number[] } {
  let freeAt = 0;
  const waits = callers.map(({ arrivesAtMs, holdMs }) => {
    const entersAt = Math.max(arrivesAtMs, freeAt) + roundTripMs;
    freeAt = entersAt + holdMs;
    return entersAt - arrivesAtMs;
  });
  return { drainMs: freeAt + roundTripMs, waits };
}

/** Lets the first request through, and leaves every later one unanswered. */
function dying(redis: Redis): Redis {
  let requests = 0;
  const frozen = new Promise(() => {});
  return new Proxy(redis, {
    get: (target, method) => (requests++ > 1 ? () => frozen : Reflect.get(target, method)),
  });
}

export async function runCrowd(
  db: DistantRedis,
  library: Library,
  callers: Caller[],
  roundTripMs: number,
): Promise<CrowdResult> {
  const name = crypto.randomUUID();
  const living = callers.filter(({ dies }) => !dies);
  const waits: number[] = [];
  const clients = callers.map(() => db.client());
  // Connections are opened first, so that their set-up is charged to no library.
  await Promise.all(clients.map((redis) => redis.ping()));

  async function call(caller: Caller, index: number): Promise<void> {
    const redis = clients[index] as Redis;
    const section = library.connect(caller.dies ? dying(redis) : redis);
    if (caller.arrivesAtMs > 0) await sleep(caller.arrivesAtMs);
    const askedAt = performance.now();
    const done = section(name, () => {
      waits.push(performance.now() - askedAt);
      return sleep(caller.holdMs);
    });
    if (caller.dies) done.catch(() => {});
    else await done;
  }

  const usage = await db.measure(async () => {
    const startedAt = performance.now();
    await Promise.all(callers.map(call));
    return performance.now() - startedAt;
  });
  const limit = limitOf(living, roundTripMs);
  return {
    requestsPerLock: usage.requests / living.length,
    billedPerLock: usage.billed / living.length,
    drainOverLimit: usage.value / limit.drainMs,
    p99WaitOverLimit: percentile(waits, 99) / percentile(limit.waits, 99),
    meanScriptMs: usage.scriptMs / usage.scriptCalls,
  };
}

/** The median of each figure over several seeds. */
export async function medianCrowd(
  seeds: number,
  run: (seed: number) => Promise<CrowdResult>,
): Promise<CrowdResult> {
  const results: CrowdResult[] = [];
  for (let seed = 1; seed <= seeds; seed++) results.push(await run(seed));
  const figures = Object.keys(results[0] ?? {}) as (keyof CrowdResult)[];
  const medians = figures.map((figure) => [
    figure,
    percentile(
      results.map((result) => result[figure]),
      50,
    ),
  ]);
  return Object.fromEntries(medians);
}
