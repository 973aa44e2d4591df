/** Every guard, and latches. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Lease, Locks, OnceEachResult } from "../../src/index.js";
import { newId } from "../../src/util/ids.js";
import type { Caller, Workload } from "./caller.js";
import { tell } from "./channel.js";
import { trueTime } from "./history.js";
import { GUARD_KEYS, keyOfTheMoment, LATCH_COUNT, TTL_MS } from "./order.js";

async function underClaim(caller: Caller, lease: Lease, kind: string, workMs = 0): Promise<void> {
  const witness = caller.witness(lease, { kind });
  await Promise.all([caller.pause(), sleep(workMs)]);
  witness.look();
}

/** A run whose result did not reach Redis may be repeated, since guards are at-least-once. So it is not told. */
export function tellingResults(caller: Caller): {
  locks: Locks;
  told(key: string, result?: OnceEachResult<string>): void;
} {
  let hasFailed = false;
  return {
    locks: caller.locksWith({
      onEvent({ type }) {
        hasFailed ||= type === "error";
      },
    }),
    told(key, result) {
      if (result?.status === "failed") caller.tolerate(result.error);
      if (result?.status === "replayed" || (result?.status === "ran" && !hasFailed))
        tell({ type: "once", key, value: result.value });
    },
  };
}

async function once(caller: Caller): Promise<void> {
  const [{ locks, told }, key] = [tellingResults(caller), keyOfTheMoment("once", 50)];
  const run = (lease: Lease) => underClaim(caller, lease, "once").then(newId);
  const options = { wait: caller.oneOf([TTL_MS, "10s"]), heartbeat: false } as const;
  told(key, await caller.waiting(key, run, (work) => locks.once(key, work, options)));
}

async function onceEach(caller: Caller): Promise<void> {
  const { locks, told } = tellingResults(caller);
  const keys = [0, 1, 2, 1].map((ahead) => keyOfTheMoment("once", 50, ahead));
  const run = (_: string, lease: Lease) => underClaim(caller, lease, "onceEach").then(newId);
  const results = await locks.onceEach(keys, run, { concurrency: caller.oneOf([1, 2]) });
  for (const [index, key] of keys.entries()) {
    const result = results[index];
    // A key that is listed again replays the batch's own run, which need not have reached Redis.
    const isOwnRun = result?.status === "replayed" && results[keys.indexOf(key)]?.status === "ran";
    told(key, isOwnRun ? { ...result, status: "ran" } : result);
  }
}

async function singleFlight(caller: Caller): Promise<void> {
  const [key, askedAt] = [caller.oneOf(GUARD_KEYS.flight), trueTime()];
  async function load(lease: Lease): Promise<number> {
    const beganAt = trueTime();
    await underClaim(caller, lease, "load", 60 * caller.random());
    return beganAt;
  }
  const options = {
    cacheFor: "1s",
    ...(caller.random() < 0.3 && { staleFor: "1s" }),
  };
  const loadBeganAt = await caller.waiting(key, load, (work) =>
    caller.locks.singleFlight(key, work, options),
  );
  tell({ type: "loaded", key, askedAt, loadBeganAt });
}

async function invalidate(caller: Caller): Promise<void> {
  const [key, from] = [caller.oneOf(GUARD_KEYS.flight), trueTime()];
  await caller.locks.invalidate(key);
  tell({ type: "invalidated", key, from, until: trueTime() });
}

async function debounce(caller: Caller): Promise<void> {
  const [key, askedAt] = [caller.oneOf(GUARD_KEYS.debounce), trueTime()];
  async function run(lease: Lease): Promise<void> {
    const from = trueTime();
    await underClaim(caller, lease, "debounce", 20 * caller.random());
    tell({ type: "debounced", key, from, until: trueTime() });
  }
  const { status } = await caller.waiting(key, run, (work) =>
    caller.locks.debounce(key, work, { quietFor: 40, wait: 150 }),
  );
  if (status === "superseded") tell({ type: "superseded", key, from: askedAt, until: trueTime() });
}

/** There are more ids than the latch needs, and callers repeat them. */
async function countDown(caller: Caller): Promise<void> {
  const [key, id] = [keyOfTheMoment("latch", 250), Math.floor((LATCH_COUNT + 2) * caller.random())];
  const parts = caller.release.latch(caller.locks, key, { count: LATCH_COUNT });
  tell({ type: "counting", key, id, at: trueTime() });
  const answer = await parts.countDown(id);
  tell({ type: "counted", key, id, ...answer });
  if (answer.remaining > 0) await parts.wait({ wait: 100 });
  tell({ type: "opened", key, at: trueTime() });
}

export const ONCE: Workload = { weight: 3, run: once };

export const GUARD_WORKLOADS: Workload[] = [
  ONCE,
  { weight: 4, run: singleFlight },
  { weight: 2, run: invalidate },
  { weight: 1, run: onceEach },
  { weight: 1, run: debounce },
  { weight: 2, run: countDown },
];
