import type { Client } from "../client.js";
import { LockBusyError } from "../errors.js";
import type { Work } from "../lease/types.js";
import { keepAlive } from "../platform.js";
import { readFunction, readOptions, readPeriod } from "../util/input.js";
import { decodeValue, encodeValue } from "../util/values.js";
import { GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { beginRun } from "./run.js";

export interface SingleFlightOptions extends GuardOptions {
  /** How long the value is served, with a unit, such as `"60s"`. */
  cacheFor: string;
  /** Aborts the wait. */
  signal?: AbortSignal;
}

export async function singleFlight<T>(
  client: Client,
  key: string,
  load: Work<T>,
  given: SingleFlightOptions,
): Promise<T> {
  const { cacheFor, ...options } = readOptions(given, ["cacheFor", "signal", ...GUARD_OPTIONS]);
  const request = readClaimRequest(client, key, options);
  // By default a waiter outlasts the claim of a loader that has died, so that it can take over.
  if (options.wait === undefined) request.waitMs = request.spec.ttlMs + client.defaults.waitMs;
  const keepMs = readPeriod("cacheFor", cacheFor);
  readFunction("load", load);
  client.store.assertSingle("singleFlight");

  async function loadUnlessCached(): Promise<T> {
    const begun = await beginRun(client, request, keepMs);
    if (begun.status === "stored") return decodeValue(begun.payload);
    // A displaced load is not stored, but it began after its own caller asked, so it is a right answer.
    if (begun.status === "claimed") return (await begun.run(load, encodeValue)).value;
    throw new LockBusyError(begun.status === "running" ? begun.busy.message : "The key is in use.", 1000);
  }
  return keepAlive(loadUnlessCached(), request.waitUntil);
}
