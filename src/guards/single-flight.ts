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
import type { Lease, Work } from "../lease/types.js";
import { describeName } from "../store/spec.js";
import { readFunction, readOptions, readPeriod, refuse } from "../util/input.js";
import type { Unclaimed } from "./commands.js";
import { type GuardKey, readKey } from "./keys.js";
import { GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { beginRun, type Recorder } from "./run.js";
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

  async function loadAndRecord(lease: Lease, record: Recorder): Promise<T> {
    let value: T;
    try {
      value = await load(lease);
    } catch (thrown) {
      // A framework's `notFound()` or `redirect()` is an answer, which each waiter must throw for itself.
      if (!isControlFlow(thrown) && !redirectIn(thrown)) record("load-failed");
      throw thrown;
    }
    // The waiters get their answer from this load, even if it cannot be cached.
    const stored = storedValue(value);
    record({ ...stored, keepMs: 0 });
    if (stored === NOTHING) refuseValue();
    record({ ...stored, keepMs: keepMsFor(value), staleMs });
    return value;
  }

  async function loadUnlessCached(): Promise<T> {
    const begun = await beginRun(client, request).catch((error) => {
      if (onUnavailable === "throw" || !isOutage(error)) throw error;
    });
    if (!begun) return load(unprotectedLease(name, request.waitUntil));
    // A displaced load is not stored, but it began after its own caller asked, so it is a right answer.
    if (begun.status === "claimed") return (await begun.run(loadAndRecord)).value;
    if (begun.status !== "stored") throw errorFor(name, begun);
    const kept = keptIn<T>(begun);
    return kept && "value" in kept ? kept.value : refuseValue();
  }
  return keepAlive(loadUnlessCached(), request.waitUntil);
}
