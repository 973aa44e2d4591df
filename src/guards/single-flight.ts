import type { Client } from "../client/client.js";
import {
  InvalidArgumentError,
  LoadFailedError,
  type LockError,
  RedisUnavailableError,
} from "../core/errors.js";
import { isControlFlow, keepAlive } from "../core/platform.js";
import { redirectIn } from "../core/redirects.js";
import { unprotectedLease } from "../lease/lease.js";
import { run } from "../lease/run.js";
import { discardOutput } from "../lease/streams.js";
import type { Work } from "../lease/types.js";
import { describeName } from "../store/spec.js";
import { readFunction, readOptions, readPeriod, refuse } from "../util/input.js";
import { type Claimed, claim, type Unclaimed } from "./claim.js";
import { type GuardKey, readKey } from "./keys.js";
import { GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { loadFailureOf, type Result } from "./record.js";
import { keptIn, NOTHING, storedValue } from "./stored-values.js";

export interface SingleFlightOptions<T = unknown> extends GuardOptions {
  /** How long the value is served, with a unit, such as `"60s"`. It may be a function of the value. */
  cacheFor: string | ((value: T) => string);
  /** For how much longer an expired value is served to others while one caller reloads it, with a unit. */
  staleFor?: string;
  /** `"load"` calls `load` without Redis in an outage, and caches nothing. Default `"throw"`. */
  onUnavailable?: "throw" | "load";
  /** Aborts the wait. */
  signal?: AbortSignal;
}

interface Loaded<T> {
  value: T;
  result: Result;
  /** Why the loader gets an error in place of its value. */
  refusal?: { error: unknown };
}

export const readStaleFor = (staleFor: unknown): number =>
  staleFor === undefined ? 0 : readPeriod("staleFor", staleFor);

function readCacheFor<T>(cacheFor: SingleFlightOptions<T>["cacheFor"] | undefined): (value: T) => number {
  if (typeof cacheFor !== "function") {
    const keepMs = readPeriod("cacheFor", cacheFor);
    return () => keepMs;
  }
  return (value) => {
    const period = cacheFor(value);
    // A life that is worked out from the value, as a token's is, can be over already.
    return typeof period === "string" && Number.parseFloat(period) <= 0 ? 0 : readPeriod("cacheFor", period);
  };
}

function refuseValue(): never {
  throw new InvalidArgumentError(
    "value",
    "could not be stored. It must be at most 1 MiB, and hold no function, error or instance of your own class.",
  );
}

/** A wrong token or a foreign record does not pass by itself, and must not be hidden. */
const isOutage = (error: unknown): boolean =>
  error instanceof RedisUnavailableError && error.reason !== "auth" && error.reason !== "refused";

/** For a caller that was given neither the claim nor a result. */
export function errorFor(key: string, answer: Exclude<Unclaimed, { status: "stored" }>): LockError {
  if (answer.status === "running") return answer.busy;
  return new LoadFailedError(
    `The load of ${describeName(key)} failed in another call, and so did a second try.`,
  );
}

export async function singleFlight<T>(
  client: Client,
  key: GuardKey,
  load: Work<T>,
  given: SingleFlightOptions<T>,
): Promise<T> {
  const own = ["cacheFor", "staleFor", "onUnavailable", "signal"] as const;
  const {
    cacheFor,
    staleFor,
    onUnavailable = "throw",
    ...options
  } = readOptions(given, [...own, ...GUARD_OPTIONS]);
  const name = readKey(key);
  const [keepMsFor, staleMs] = [readCacheFor(cacheFor), readStaleFor(staleFor)];
  if (onUnavailable !== "throw" && onUnavailable !== "load")
    refuse("onUnavailable", '"throw" or "load"', onUnavailable);
  const request = {
    ...readClaimRequest(client, name, options),
    takesStale: staleMs > 0,
    failsFast: onUnavailable === "load",
  };
  // By default a waiter outlasts the claim of a loader that has died, so that it can take over.
  if (options.wait === undefined) request.waitMs = request.spec.ttlMs + client.defaults.waitMs;
  readFunction("load", load);
  client.store.assertSingle("singleFlight");

  /** The waiters get their answer from this load, even if it cannot be cached. */
  function judge(value: T): Loaded<T> {
    const stored = storedValue(value);
    try {
      if (stored === NOTHING) refuseValue();
      return { value, result: { ...stored, keepMs: keepMsFor(value), staleMs } };
    } catch (error) {
      discardOutput(value, error);
      return { value, result: { ...stored, keepMs: 0 }, refusal: { error } };
    }
  }

  async function loadAndCache(claimed: Claimed): Promise<T> {
    const { value, refusal } = await run(claimed.covered, {
      work: async () => judge(await load(claimed.lease)),
      // A framework's `notFound()` or `redirect()` is an answer, which each waiter must throw for itself.
      isDone: (thrown) => isControlFlow(thrown) || redirectIn(thrown),
      keep: ({ result }) => result,
      finish({ result, failure }) {
        if (failure) return loadFailureOf(client, claimed.covered.active.hold);
        return result.status === "fulfilled" ? claimed.record(result.value) : undefined;
      },
      // A displaced load is not stored, but it began after its own caller asked.
      answersAfterLoss: true,
    });
    if (refusal) throw refusal.error;
    return value;
  }

  async function loadUnlessCached(): Promise<T> {
    const answer = await claim(client, request).catch((error) => {
      if (onUnavailable === "throw" || !isOutage(error)) throw error;
    });
    if (!answer) return load(unprotectedLease(name, request.waitUntil));
    if (answer.status === "claimed") return loadAndCache(answer);
    if (answer.status !== "stored") throw errorFor(name, answer);
    const kept = keptIn<T>(answer);
    return kept && "value" in kept ? kept.value : refuseValue();
  }
  return keepAlive(loadUnlessCached(), request.waitUntil);
}
