/** Every kind of lock, and every way to keep one. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Lease, Locks } from "../../src/index.js";
import { newId } from "../../src/util/ids.js";
import { ignore } from "../../src/util/time.js";
import type { Caller, Section, Workload } from "./caller.js";
import { tell } from "./channel.js";
import { trueTime } from "./history.js";
import { CLUSTERS, LONG_NAMES, NAMES, QUORUM_NAMES, RARE_NAMES, TICKET_MS, TTL_MS } from "./order.js";
import { notingVotes } from "./quorum-votes.js";
import type { Witness } from "./witness.js";

const READER = { permits: 0, limit: 1 };

const sections = (weight: number, names: string[], section: (caller: Caller) => Section): Workload => ({
  weight,
  run: (caller) => caller.section(caller.oneOf(names), section(caller)),
});

/** Only a failover's damage has to be explained by who voted, and noting that takes new clients for each call. */
const quorumOf = (caller: Caller) => (caller.order.failsOver ? notingVotes() : { redis: caller.quorum });

function onQuorum(caller: Caller): Section {
  const { redis, ...votes } = quorumOf(caller);
  return { kind: "quorum", locks: caller.locksWith({ redis }), ...votes };
}

function renewedOnQuorum(caller: Caller): Section {
  const { redis, ...votes } = quorumOf(caller);
  return {
    kind: "quorum renewed",
    locks: caller.withDefaultTtl(TTL_MS, redis),
    holdMs: 2 * TTL_MS,
    ...votes,
  };
}

function semaphore(caller: Caller): Section {
  const share = { permits: caller.oneOf([1, 1, 2, 3]), limit: caller.oneOf([3, 4, 4, 6]) };
  return { kind: "semaphore", share, options: share };
}

function multiLock(caller: Caller): Promise<void> {
  const cluster = caller.oneOf(CLUSTERS);
  const options = { fair: caller.random() < 0.2 };
  return caller.section([caller.oneOf(cluster), caller.oneOf(cluster)], { kind: "multi", options });
}

function oneTick(caller: Caller): Promise<unknown> {
  const name = caller.oneOf(NAMES.mutex);
  return Promise.all([1, 2, 3].map(() => caller.section(name, { kind: "one tick" }).catch(caller.tolerate)));
}

const downgrade = (caller: Caller): Promise<void> =>
  caller.withLock(caller.oneOf(NAMES.shared), async (lease) => {
    await caller.work(lease, { kind: "write" });
    await lease.downgrade();
    const read = (inner: Lease) => caller.work(inner, { kind: "downgraded", share: READER });
    await caller.locks.withLock(lease.name, read, { mode: "read", reenter: lease });
  });

const fencedWrites = (caller: Caller): Promise<void> =>
  caller.withLock(caller.oneOf(NAMES.mutex), async (lease) => {
    const witness = caller.witness(lease, { kind: "fenced" });
    const [data, key] = [caller.release.fenced(lease), `count:{${lease.name}}`];
    for (const _ of [1, 2]) {
      const value = Number(await data.get(key)) + 1;
      await caller.pause().then(() => data.set(key, value, { ttl: "1d" }));
      tell({ type: "increment", key, value });
      witness.look();
    }
  });

async function handOff(caller: Caller, names: string[], locks: Locks, ttl: number): Promise<void> {
  const [name, kind] = [caller.oneOf(names), locks === caller.locks ? "resumed" : "quorum resumed"];
  const park = (lease: Lease) =>
    caller.work(lease, { kind: "handed off" }).then(() => lease.handOff({ ttl }));
  const ticket = await caller.withLock(name, park, { locks });
  const key = `${name} ${newId()}`;
  let runs = 0;
  async function work(lease: Lease): Promise<void> {
    await caller.work(lease, { kind: runs++ === 0 ? kind : `${kind} again` });
    caller.failSometimes(0.3);
  }
  async function deliver(triesLeft: number): Promise<void> {
    try {
      await locks.resume(ticket, work);
      tell({ type: "redeemed", key });
    } catch (error) {
      caller.tolerate(error);
      if (triesLeft > 1 && !(error instanceof caller.release.LeaseLostError)) await deliver(triesLeft - 1);
    }
  }
  // The message that carries it is delivered twice, and each is retried when it fails.
  await Promise.all([deliver(5), deliver(5)]);
}

/** All of the work comes after `withLock` has returned. Some readers leave early. */
async function stream(caller: Caller): Promise<void> {
  let ended: { witness: Witness; at: number } | undefined;
  async function* chunks(lease: Lease): AsyncGenerator<string> {
    yield "first";
    const witness = await caller.work(lease, { kind: "stream" });
    yield "second";
    ended = { witness, at: trueTime() };
  }
  const asStream = (source: AsyncGenerator<string>) =>
    new ReadableStream<string>({
      async pull(controller) {
        const { done, value } = await source.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
    });
  const output = await caller.withLock(caller.oneOf(NAMES.mutex), (lease) =>
    caller.random() < 0.5 ? chunks(lease) : asStream(chunks(lease)),
  );
  for await (const _ of output as AsyncIterable<string>) if (caller.random() < 0.1) return;
  ended?.witness.covered(ended.at);
}

async function holdUntil(caller: Caller): Promise<void> {
  let working: Promise<unknown> | undefined;
  await caller.withLock(caller.oneOf(NAMES.mutex), (lease) => {
    working = caller
      .work(lease, { kind: "holdUntil" })
      .catch(caller.tolerate)
      .then(() => {
        if (lease.signal.reason?.reason === "released")
          tell({ type: "released early", key: String(lease.name) });
      });
    lease.holdUntil(working);
  });
  await working;
}

export const ON_QUORUM = sections(4, QUORUM_NAMES.brief, onQuorum);

export const LOCK_WORKLOADS: Workload[] = [
  sections(16, NAMES.mutex, () => ({ kind: "mutex" })),
  sections(30, RARE_NAMES, () => ({ kind: "rare name" })),
  sections(4, NAMES.mutex, ({ random }) => ({
    kind: "impatient",
    options: { wait: Math.floor(50 * random()) },
  })),
  sections(8, NAMES.mutex, () => ({ kind: "fair", options: { fair: true } })),
  sections(4, NAMES.mutex, ({ release }) => ({
    kind: "heartbeat",
    options: { heartbeat: release.timerHeartbeat() },
  })),
  sections(12, NAMES.shared, () => ({ kind: "read", share: READER, options: { mode: "read" } })),
  sections(12, NAMES.pool, semaphore),
  ON_QUORUM,
  { weight: 3, run: oneTick },
  { weight: 3, run: downgrade },
  { weight: 3, run: (caller) => handOff(caller, NAMES.mutex, caller.locks, TTL_MS) },
  { weight: 3, run: fencedWrites },
  { weight: 3, run: stream },
  { weight: 3, run: holdUntil },
];

export const MULTI_LOCK: Workload = { weight: 8, run: multiLock };

/** Many of these holders release only once another has the lock. */
export const OVERSTAY: Workload = {
  weight: 1,
  run: (caller) =>
    caller.withLock(caller.oneOf(NAMES.shared), async (lease) => {
      await caller.work(lease, { kind: "overstaying" }, TTL_MS / 2);
      await sleep(TTL_MS * caller.random());
    }),
};

export const QUORUM_HAND_OFF: Workload = {
  weight: 1,
  run: (caller) =>
    handOff(caller, QUORUM_NAMES.handed, caller.locksWith({ redis: caller.quorum }), TICKET_MS),
};

/** Holds that outlast their `ttl`. Each has a lane of its own, so that they do not slow the others. */
export const RENEWED_WORKLOADS: Workload[] = [
  sections(1, NAMES.renewed, (caller) => ({
    kind: "default renewed",
    locks: caller.withDefaultTtl(TTL_MS, caller.redis),
    holdMs: 2 * TTL_MS,
  })),
  sections(1, QUORUM_NAMES.renewed, renewedOnQuorum),
  sections(1, LONG_NAMES, ({ release, redis }) => ({
    kind: "30 s renewed",
    locks: release.createLocks({ redis, onEvent: ignore }),
    holdMs: 32_000,
  })),
];
