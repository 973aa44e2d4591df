import type { Client } from "../client.js";
import { InvalidArgumentError, LoadFailedError, type LockError } from "../errors.js";
import type { Lease, Work } from "../lease/types.js";
import { isControlFlow, keepAlive } from "../platform.js";
import { describeName } from "../store/spec.js";
import { readFunction, readOptions, readPeriod } from "../util/input.js";
import type { Unclaimed } from "./commands.js";
import { type GuardKey, readKey } from "./keys.js";
import { GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { redirectIn } from "./redirects.js";
import { beginRun, type Recorder } from "./run.js";
import { keptIn, NOTHING, storedValue } from "./stored-values.js";

export interface SingleFlightOptions extends GuardOptions {
  /** How long the value is served, with a unit, such as `"60s"`. */
  cacheFor: string;
  /** Aborts the wait. */
  signal?: AbortSignal;
}

function refuseValue(): never {
  throw new InvalidArgumentError(
    "value",
    "could not be stored. It must be at most 1 MiB, and hold no function, error or instance of your own class.",
  );
}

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
  given: SingleFlightOptions,
): Promise<T> {
  const { cacheFor, ...options } = readOptions(given, ["cacheFor", "signal", ...GUARD_OPTIONS]);
  const name = readKey(key);
  const request = readClaimRequest(client, name, options);
  // By default a waiter outlasts the claim of a loader that has died, so that it can take over.
  if (options.wait === undefined) request.waitMs = request.spec.ttlMs + client.defaults.waitMs;
  const keepMs = readPeriod("cacheFor", cacheFor);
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
    const stored = storedValue(value);
    record({ ...stored, keepMs: stored === NOTHING ? 0 : keepMs });
    return stored === NOTHING ? refuseValue() : value;
  }

  async function loadUnlessCached(): Promise<T> {
    const begun = await beginRun(client, request);
    // A displaced load is not stored, but it began after its own caller asked, so it is a right answer.
    if (begun.status === "claimed") return (await begun.run(loadAndRecord)).value;
    if (begun.status !== "stored") throw errorFor(name, begun);
    const kept = keptIn<T>(begun);
    return kept && "value" in kept ? kept.value : refuseValue();
  }
  return keepAlive(loadUnlessCached(), request.waitUntil);
}
