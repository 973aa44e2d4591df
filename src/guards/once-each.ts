/** `once` for each key of a batch, with the requests of all of them gathered into few. */

import type { Client } from "../client/client.js";
import type { Codec } from "../client/codec.js";
import { LeaseLostError, RedisUnavailableError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import type { Lease } from "../lease/types.js";
import { readFunction, readInteger, readOptions, refuse } from "../util/input.js";
import { deferred, ignore, now } from "../util/time.js";
import { BatchPace, outOfSubrequests } from "./batch-pace.js";
import { detailsOf, otherInputError } from "./input.js";
import { type GuardKey, readKey } from "./keys.js";
import { NotStarted, ONCE_OPTIONS, type OnceOptions, type OnceResult, prepareOnce } from "./once.js";
import { keptIn, toStored } from "./stored-values.js";

export interface OnceEachOptions<T = unknown, K = GuardKey>
  extends Omit<OnceOptions<T>, "heartbeat" | "input"> {
  /** Gives an item's `input`, as JSON. An item whose key was used with another `input` fails. */
  input?: ((key: K, index: number) => unknown) | undefined;
  /** How many keys may run at a time. Default 1. No more than 100 ever do. */
  concurrency?: number | string | undefined;
  /** Claims are renewed by a timer, all in one request. `false` turns that off. */
  heartbeat?: false | undefined;
}

export type OnceEachResult<T> =
  | OnceResult<T>
  /** The work failed or could not be started, or the key is not valid. `error` is what was thrown or returned. */
  | { status: "failed"; error: unknown; value?: undefined };

type Failed = Extract<OnceEachResult<never>, { status: "failed" }>;

const failed = (error: unknown): Failed => ({ status: "failed", error });

const MOST_KEYS = 10_000;

/** What a second `once` would have been told. */
function repeated<T>(first: OnceEachResult<T>, codec: Codec | undefined): OnceEachResult<T> {
  if (first.status !== "ran") return first;
  const kept = keptIn<T>(toStored(first.value, codec), codec);
  return kept && "value" in kept ? { status: "replayed", value: kept.value } : { status: "done" };
}

interface Item<K> {
  key: K;
  name: string;
  details: string;
}

/** One message with no id must not keep the rest of its batch from running. */
async function itemOrFailure<K>(key: K, input: () => unknown): Promise<Item<K> | Failed> {
  try {
    return { key, name: readKey(key), details: await detailsOf(input()) };
  } catch (error) {
    return failed(error);
  }
}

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
      const [first = item, result] = [
        firsts.get(item.name),
        results.get(item.name) ?? failed(outOfSubrequests()),
      ];
      if (item === first) return result;
      const hasOtherInput = item.details && first.details && item.details !== first.details;
      return hasOtherInput ? failed(otherInputError(item.name)) : repeated(result, codec);
    });
  }
  return keepAlive(runAll(), request.waitUntil);
}
