/** `once` for each key of a batch, with the requests of all of them gathered into few. */

import type { Client } from "../client/client.js";
import type { Codec } from "../client/codec.js";
import { LeaseLostError, RedisUnavailableError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import type { Lease } from "../lease/types.js";
import { readFunction, readInteger, readOptions, refuse } from "../util/input.js";
import { deferred, now } from "../util/time.js";
import { BatchPace, outOfSubrequests } from "./batch-pace.js";
import { type GuardKey, readKey } from "./keys.js";
import { NotStarted, ONCE_OPTIONS, type OnceOptions, type OnceResult, prepareOnce } from "./once.js";
import { keptIn, toStored } from "./stored-values.js";

export interface OnceEachOptions extends Omit<OnceOptions, "heartbeat"> {
  /** How many keys may run at a time. Default 1. No more than 100 ever do. */
  concurrency?: number | string | undefined;
  /** Claims are renewed by a timer, all in one request. `false` turns that off. */
  heartbeat?: false | undefined;
}

export type OnceEachResult<T> =
  | OnceResult<T>
  /** The work threw or could not be started, or the key is not valid. */
  | { status: "failed"; error: unknown; value?: undefined };

const MOST_KEYS = 10_000;

/** What a second `once` would have been told. */
function repeated<T>(first: OnceEachResult<T>, codec: Codec | undefined): OnceEachResult<T> {
  if (first.status !== "ran") return first;
  const kept = keptIn<T>(toStored(first.value, codec), codec);
  return kept && "value" in kept ? { status: "replayed", value: kept.value } : { status: "done" };
}

/** One message with no id must not keep the rest of its batch from running. */
function nameOrFailure(key: unknown): string | OnceEachResult<never> {
  try {
    return readKey(key);
  } catch (error) {
    return { status: "failed", error };
  }
}

export async function onceEach<K extends GuardKey, T>(
  client: Client,
  keys: readonly (K | null | undefined)[],
  fn: (key: K, lease: Lease) => T | PromiseLike<T>,
  given?: OnceEachOptions,
): Promise<OnceEachResult<T>[]> {
  const { concurrency = 1, ...options } = readOptions(given, ["concurrency", ...ONCE_OPTIONS]);
  const mostRunning = readInteger("concurrency", concurrency, 1);
  if (!Array.isArray(keys) || keys.length > MOST_KEYS)
    refuse("keys", `a list of at most ${MOST_KEYS}`, keys?.length);
  if (options.heartbeat) refuse("heartbeat", "false or left out", options.heartbeat);
  readFunction("fn", fn);
  const names = Array.from(keys, nameOrFailure);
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
  function claimed([name, key]: [string, K]): {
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
    const settled = runOnce(name, work, holdsFrom)
      .catch(
        (error): OnceEachResult<T> => ({
          status: "failed",
          error: error instanceof NotStarted ? error.cause : error,
        }),
      )
      .then((result) => {
        results.set(name, result);
        ready.resolve();
        worked.resolve();
      });
    function turn(): Promise<void> {
      start.resolve();
      return worked.promise;
    }
    return { settled, ready: ready.promise, turn };
  }

  async function runTogether(entries: [string, K][]): Promise<void> {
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
    const entries = [
      ...new Map(
        names.flatMap((name, index) => (typeof name === "string" ? [[name, keys[index] as K]] : [])),
      ),
    ];
    while (entries.length > 0 && pace.claimable > 0) {
      await runTogether(entries.splice(0, pace.claimable));
      if (lastStartAt !== undefined || pace.claimable === 0) continue;
      // No work has run, so an outage can be thrown as `once` throws it, and no result is lost by that.
      for (const result of results.values()) {
        if (result.status === "failed" && result.error instanceof RedisUnavailableError) throw result.error;
      }
    }
    const seen = new Set<string>();
    return names.map((name) => {
      if (typeof name !== "string") return name;
      const result = results.get(name) ?? { status: "failed", error: outOfSubrequests() };
      if (seen.has(name)) return repeated(result, codec);
      seen.add(name);
      return result;
    });
  }
  return keepAlive(runAll(), request.waitUntil);
}
