/** Single situations in which a lock could stand idle while callers wait. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks, type RedisClient } from "../../src/index.js";
import { type DistantRedis, startDistantRedis } from "../../tooling/distant-redis.js";
import { percentile } from "../../tooling/statistics.js";
import { edgelockCaller, KINDS, type Load, offer } from "../load.js";
import { type Row, row } from "../report.js";

const OVERLOAD: Load = {
  kind: KINDS.mutex,
  times: 1.8,
  leaving: "signal",
  holds: "steady",
  holdMs: 100,
  roundTripMs: 20,
  patienceMs: 5000,
  measureMs: 10_000,
};

async function medianWaitBesideLongPermit(db: DistantRedis): Promise<number> {
  const name = crypto.randomUUID();
  await createLocks({ redis: db.client() }).acquire(name, { limit: 5, ttl: "1min" });
  await sleep(10_000);
  async function waitOf(arrivesAtMs: number): Promise<number> {
    await sleep(arrivesAtMs);
    const askedAt = performance.now();
    return createLocks({ redis: db.client() }).withLock(name, () => sleep(30, performance.now() - askedAt), {
      limit: 5,
    });
  }
  const arrivals = Array.from({ length: 112 }, (_, index) => 50 * Math.max(0, index - 11));
  return percentile(await Promise.all(arrivals.map(waitOf)), 50);
}

async function worstDelayAfterDeath(db: DistantRedis): Promise<number> {
  const delays = [2300, 3700, 5100, 6500, 7900].map(async (ttl) => {
    const [locks, name] = [createLocks({ redis: db.client() }), crypto.randomUUID()];
    const dead = await locks.acquire(name, { ttl });
    const endsAt = dead.token / 1000 + ttl;
    return locks.withLock(name, () => Date.now() - endsAt);
  });
  return Math.max(...(await Promise.all(delays)));
}

/** Each round trip varies by a fifth either way. With none, the database is down. */
const atDistance = (db: DistantRedis, roundTripMs?: number): RedisClient => ({
  async exec(command) {
    if (!roundTripMs) throw new Error("down");
    const oneWayMs = roundTripMs * (0.4 + 0.2 * Math.random());
    return sleep(oneWayMs, await sleep(oneWayMs).then(() => db.client().exec(command)));
  },
});

async function quorumRows(): Promise<Row[]> {
  const nodes = [await startDistantRedis(), await startDistantRedis(), await startDistantRedis()];
  const shareAt = async (roundTrips: (number | undefined)[]): Promise<number> => {
    const caller = edgelockCaller(() =>
      roundTrips.map((ms, index) => atDistance(nodes[index] as DistantRedis, ms)),
    );
    return (await offer({ ...OVERLOAD, times: 3.6, roundTripMs: 80 }, caller)).share;
  };
  const single = await shareAt([80]);
  const rows: Row[] = [];
  for (const layout of [
    [10, 80, 150],
    [150, 80, 10],
    [undefined, 80, 150],
    [10, undefined, 150],
    [10, 80, undefined],
  ]) {
    const title = `A quorum at ${layout.map((ms) => ms ?? "down").join(", ")} ms: grants, over one database's at 80 ms`;
    rows.push(row(title, { edgelock: (await shareAt(layout)) / single }));
  }
  for (const node of nodes) node.close();
  return rows;
}

export async function progress(db: DistantRedis): Promise<Row[]> {
  const caller = edgelockCaller(() => [db.client()]);
  const [plain, fair] = await Promise.all(
    [KINDS.mutex, KINDS.fair].map((kind) => offer({ ...OVERLOAD, kind }, caller)),
  );
  return [
    row("15 arrivals a second that abort after 5 s: share of capacity", { edgelock: plain?.share ?? 0 }),
    row("The same with `fair`", { edgelock: fair?.share ?? 0 }),
    row("Five permits, one held for long: median wait, ms", {
      edgelock: await medianWaitBesideLongPermit(db),
    }),
    row("A dead holder: ms from its lease's end until the waiter works, at worst", {
      edgelock: await worstDelayAfterDeath(db),
    }),
    ...(await quorumRows()),
  ];
}
