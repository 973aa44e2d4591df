/** A call's options, and the request that they make once checked. */
import type { Client, Settings } from "../client.js";
import type { LockName } from "../events.js";
import type { Heartbeat, Lease } from "../lease/types.js";
import { readWaitUntil, type WaitUntil, type WaitUntilFunction } from "../platform.js";
import { type LockMode, type LockSpec, readSpec, readTtl } from "../store/spec.js";
import { type Duration, readDuration, readOptions, readSignal, readText, refuse } from "../util/input.js";

/** The options that `createLocks` can set for every call. */
export interface LockDefaults {
  /** Renews the lease in the background. `false` also turns off the renewal of a default `ttl`. */
  heartbeat?: Heartbeat | false;
  /** Renewals stop this long after the grant, so that a hung holder lets go. Default 15 min. */
  maxHold?: Duration;
  /** Exactly how long the lease lasts unless it is extended: 100 ms to 24 h. Default: 30 s, renewed as needed. */
  ttl?: Duration;
  /** How long to queue for the lock: 0 to 1 h. Default 10 s. */
  wait?: Duration;
  /** Nobody passes this caller in the queue, even when its poll is late. Default `false`. */
  fair?: boolean;
  /** Free text that `inspect` shows, up to 256 bytes. */
  label?: string;
  /** A call inside a `withLock` on the same name shares its hold, and does not queue. Default `false`. */
  reenter?: boolean;
}

export interface LockOptions extends Omit<LockDefaults, "reenter"> {
  /** Aborts the wait, which then rejects with the signal's reason. It does not end a lease. */
  signal?: AbortSignal;
  /** `"read"` shares the lock with other readers. Default `"write"`. */
  mode?: LockMode;
  /** Makes the lock a semaphore with this many permits in all. */
  limit?: number | string;
  /** How many of the semaphore's permits to take. Default 1. */
  permits?: number | string;
  /**
   * `true` shares the hold of an enclosing `withLock` on the same name, if there is one. A held lease gets a
   * further hold, and the lock is free once every hold is released. Default `false`.
   */
  reenter?: boolean | Lease;
  /** Keeps the work and its release alive past a client disconnect. Found by itself on Workers and Vercel. */
  waitUntil?: WaitUntil;
}

/** A spec, and how the caller will wait for it and keep it. */
export interface LockRequest extends Omit<Settings, "ttlMs" | "hasDefaultTtl" | "reenter"> {
  spec: LockSpec;
  signal: AbortSignal | undefined;
  reenter: boolean | Lease;
  waitUntil: WaitUntilFunction | undefined;
}

export const DEFAULT_OPTIONS = ["ttl", "wait", "fair", "label", "heartbeat", "maxHold", "reenter"] as const;
const CALL_OPTIONS = ["mode", "limit", "permits", "signal", "waitUntil"] as const;

export const BUILT_IN_SETTINGS: Settings = {
  ttlMs: 30_000,
  hasDefaultTtl: true,
  waitMs: 10_000,
  fair: false,
  label: "",
  reenter: false,
  heartbeat: undefined,
  maxHoldMs: 900_000,
};

export const readWait = (wait: unknown): number => readDuration("wait", wait, ["0", "1h"]);
export const readMaxHold = (maxHold: unknown): number => readDuration("maxHold", maxHold, ["100ms", "24h"]);

export function readSettings(options: LockDefaults, defaults: Settings): Settings {
  const { ttl = defaults.ttlMs, wait = defaults.waitMs, maxHold = defaults.maxHoldMs } = options;
  const { fair = defaults.fair, label = defaults.label, heartbeat = defaults.heartbeat } = options;
  const { reenter = defaults.reenter } = options;
  if (typeof reenter !== "boolean") refuse("reenter", "true or false, or on a call a lease", reenter);
  if (typeof fair !== "boolean") refuse("fair", "true or false", fair);
  if (heartbeat !== undefined && heartbeat !== false && typeof heartbeat?.start !== "function") {
    refuse("heartbeat", "false, or a heartbeat such as timerHeartbeat()", heartbeat);
  }
  return {
    ttlMs: readTtl(ttl),
    hasDefaultTtl: defaults.hasDefaultTtl && options.ttl === undefined,
    waitMs: readWait(wait),
    maxHoldMs: readMaxHold(maxHold),
    label: readText("label", label, 0, 256),
    fair,
    reenter,
    heartbeat,
  };
}

export function readRequest(
  client: Client,
  name: LockName,
  given?: LockOptions,
  defaults?: Partial<Settings>,
): LockRequest {
  const { reenter = client.defaults.reenter, ...options } = readOptions(given, [
    ...DEFAULT_OPTIONS,
    ...CALL_OPTIONS,
  ]);
  const { ttlMs, hasDefaultTtl, ...settings } = readSettings(options, { ...client.defaults, ...defaults });
  return {
    ...settings,
    spec: readSpec(client.space, name, { ...options, ttl: ttlMs, hasDefaultTtl }),
    signal: readSignal(options.signal),
    reenter,
    waitUntil: readWaitUntil(options.waitUntil),
  };
}
