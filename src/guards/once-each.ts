/** `once` for each key of a batch, with the requests of all of them gathered into few. */

import type { Client } from "../client/client.js";
import { LeaseLostError, RedisUnavailableError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import type { Lease } from "../lease/types.js";
import { readFunction, readInteger, readOptions, refuse } from "../util/input.js";
import { deferred, ignore, now } from "../util/time.js";
import { failed, type Item, itemOrFailure, resultFor } from "./batch-items.js";
import { BatchPace, outOfSubrequests } from "./batch-pace.js";
import type { GuardKey } from "./keys.js";
import { NotStarted, ONCE_OPTIONS, prepareOnce } from "./once.js";
import type { OnceEachOptions, OnceEachResult } from "./once-types.js";

const MOST_KEYS = 10_000;

export async function onceEach<K extends GuardKey, T>(
  client: Client,
  keys: readonly (K | null | undefined)[],
  fn: (key: K, lease: Lease) => T | PromiseLike<T>,
  given?: OnceEachOptions<T, K>,
): Promise<OnceEachResult<T>[]> {
  const {
    concurrency = 1,
    input = ignore,
    ...options
  } = readOptions(given, ["concurrency", ...ONCE_OPTIONS]);
  const mostRunning = readInteger("concurrency", concurrency, 1);
  if (!Array.isArray(keys) || keys.length > MOST_KEYS)
    refuse("keys", `a list of at most ${MOST_KEYS}`, keys?.length);
  if (options.heartbeat) refuse("heartbeat", "false or left out", options.heartbeat);
  readFunction("fn", fn);
  readFunction("input", input);
  const pace = new BatchPace(client, keys.length);
  const heartbeat = options.heartbeat ?? (client.defaults.heartbeat === false ? false : undefined);
  const { runOnce, request, codec } = prepareOnce(
    {
      ...client,
      defaults: { ...client.defaults, heartbeat },
      patience: (step) => pace.patience(step),
    },
    options,
  );
  const results = new Map<string, OnceEachResult<T>>();
  let lastStartAt: number | undefined;

  /** Claims the key now. Calling `turn` starts the key's work, and settles when that has ended or proved needless. */
  function claimed({ key, name, details }: Item<K>): {
    settled: Promise<unknown>;
    turn(): Promise<unknown>;
    ready: Promise<unknown>;
  } {
    const ready = deferred<void>();
    const start = deferred<void>();
    const worked = deferred<void>();
    let startedAt: number | undefined;
    // A waiting key stays claimed while other keys keep starting, and gets its whole `maxHold` once it starts.
    const holdsFrom = (): number => startedAt ?? lastStartAt ?? -Infinity;
    async function work(lease: Lease): Promise<T> {
      ready.resolve();
      await start.promise;
      try {
        const lapse = lease.remainingMs() === 0 && (lease.signal.reason ?? new LeaseLostError("lapsed"));
        if (lapse || options.signal?.aborted)
          throw new NotStarted("", { cause: lapse || options.signal?.reason });
        startedAt = lastStartAt = now();
        return await fn(key, lease);
      } finally {
        worked.resolve();
      }
    }
    let hasFailed = false;
    const settled = runOnce(name, work, { holdsFrom, details }, () => {
      hasFailed = true;
    })
      .catch((error) => failed(error instanceof NotStarted ? error.cause : error))
      .then((result) => {
        results.set(name, hasFailed && result.status === "ran" ? failed(result.value) : result);
        ready.resolve();
        worked.resolve();
      });
    function turn(): Promise<void> {
      start.resolve();
      return worked.promise;
    }
    return { settled, ready: ready.promise, turn };
  }

  async function runTogether(entries: Item<K>[]): Promise<void> {
    pace.beginGroup();
    const runs = entries.map(claimed);
    let lastEnded: Promise<unknown> | undefined;
    const running = new Set<Promise<unknown>>();
    for (const { ready, turn, settled } of runs) {
      await ready;
      if (running.size >= mostRunning) await Promise.race(running);
      // Work that never waits for I/O would keep the records' timer from firing.
      if (pace.isOverdue) await lastEnded;
      const ended: Promise<unknown> = turn().then(() => {
        running.delete(ended);
        lastEnded = settled;
      });
      running.add(ended);
    }
    await Promise.all(running);
    pace.endGroup();
    await Promise.all(runs.map(({ settled }) => settled));
  }

  async function runAll(): Promise<OnceEachResult<T>[]> {
    const items = await Promise.all(
      Array.from(keys as K[], (key, index) => itemOrFailure(key, () => input(key, index))),
    );
    const firsts = new Map<string, Item<K>>();
    for (const item of items) if ("name" in item && !firsts.has(item.name)) firsts.set(item.name, item);
    const entries = [...firsts.values()];
    while (entries.length > 0 && pace.claimable > 0) {
      await runTogether(entries.splice(0, pace.claimable));
      if (lastStartAt !== undefined || pace.claimable === 0) continue;
      // No work has run, so an outage can be thrown as `once` throws it, and no result is lost by that.
      for (const result of results.values()) {
        if (result.status === "failed" && result.error instanceof RedisUnavailableError) throw result.error;
      }
    }
    return items.map((item) => {
      if (!("name" in item)) return item;
      const result = results.get(item.name) ?? failed(outOfSubrequests());
      return resultFor(item, firsts.get(item.name) ?? item, result, codec);
    });
  }
  return keepAlive(runAll(), request.waitUntil);
}
