/** `--sample`: a small shop's traffic, for the console to show. It starts its own Redis, so it can reach no other. */
import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { LockOptions } from "../acquire/options.js";
import type { LockName } from "../core/events.js";
import { transaction } from "../data/transaction.js";
import { createLocks } from "../locks/create-locks.js";
import { redisMetrics } from "../metrics/index.js";
import { inventory } from "../objects/index.js";
import { type EmbeddedRedis, embeddedRedis } from "../testing/index.js";

const MINUTE_MS = 60_000;

const upTo = (most: number): number => Math.ceil(Math.random() * most);

/** Runs until `signal` aborts and every lock has been released. */
async function makeTraffic({ redis }: EmbeddedRedis, signal: AbortSignal): Promise<void> {
  const locks = createLocks({ redis, onEvent: redisMetrics({ redis }).onEvent });
  const work = (ms: number): Promise<void> => sleep(ms, undefined, { signal });
  const hold = (name: LockName, ms: number, options: LockOptions): Promise<void> =>
    locks.withLock(name, () => work(ms), { ...options, signal });
  let order = 1200;

  async function loop(pauseMs: number, job: () => Promise<unknown>): Promise<void> {
    while (!signal.aborted) {
      // Being turned away, or forced out from the console, is part of the sample.
      await job().catch(() => {});
      await work(pauseMs + upTo(pauseMs)).catch(() => {});
    }
  }

  const loops: Promise<void>[] = [];
  const repeat: (...args: Parameters<typeof loop>) => void = (...args) => loops.push(loop(...args));

  // A checkout that hangs, and the others that queue behind it.
  repeat(MINUTE_MS, () => hold("stock:42", 14 * MINUTE_MS, { label: "checkout order-1187", ttl: "15min" }));
  for (const wait of ["15s", "35s", "45s", "55s"]) {
    repeat(300, async () => {
      await work(500);
      await hold("stock:42", upTo(200), { label: `checkout order-${order++}`, wait });
    });
  }
  repeat(MINUTE_MS, () =>
    locks.once("invoice:1187", () => work(9 * MINUTE_MS), { label: "billing queue", ttl: "10min", signal }),
  );

  repeat(200, () => hold(`cart:${upTo(20)}`, upTo(120), { label: "add to cart" }));
  repeat(2000, () => locks.once(`email:${order++}`, () => work(upTo(400)), { label: "receipt", signal }));
  const seats = inventory(locks, "concert", { stock: 5000 });
  repeat(3000, async () => {
    const id = `order-${order++}`;
    await seats.reserve(id);
    await work(upTo(4000));
    await seats.confirm(id);
  });
  repeat(500, () =>
    transaction(
      locks,
      ["wallet:3", "wallet:8"],
      async (tx) => {
        await work(15_000 + upTo(9000));
        for (const key of ["wallet:3", "wallet:8"]) tx.add(key, 5);
      },
      { label: "transaction: cashback", signal },
    ),
  );
  repeat(500, () => hold(["account:7", "account:9"], 15_000 + upTo(9000), { label: "transfer" }));
  for (const label of ["search index", "price feed"]) {
    repeat(500, () => hold("catalog", 15_000 + upTo(9000), { label, mode: "read" }));
  }
  for (const [label, permits] of [
    ["CSV export", 1],
    ["PDF export", 2],
  ] as const) {
    repeat(500, () => hold("exports", 15_000 + upTo(9000), { label, limit: 5, permits }));
  }
  repeat(2000, async () => {
    const lease = await locks.acquire("video:intro", { label: "upload", signal });
    const ticket = await lease.handOff({ ttl: "2min" });
    await work(40_000);
    await locks.resume(ticket, () => work(3000), { signal });
  });
  await Promise.all(loops);
}

export async function startSample(): Promise<EmbeddedRedis> {
  const database = await embeddedRedis();
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const traffic = makeTraffic(database, stop.signal);
  return {
    ...database,
    async close() {
      stop.abort();
      // A release that found no Redis would be retried, and keep the process alive.
      await traffic;
      await database.close();
    },
  };
}
