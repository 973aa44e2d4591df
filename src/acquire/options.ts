/** A call's options, and the request that they make once checked. */

import type { Client } from "../client/client.js";
import { DEFAULT_OPTIONS, type LockDefaults, readSettings, type Settings } from "../client/settings.js";
import type { LockName } from "../core/events.js";
import { readWaitUntil, type WaitUntil, type WaitUntilFunction } from "../core/platform.js";
import type { Lease } from "../lease/types.js";
import { type LockMode, type LockSpec, readSpec } from "../store/spec.js";
import { readFlag, readOptions, readSignal } from "../util/input.js";
import { merged } from "../util/merged.js";

export interface LockOptions extends Omit<LockDefaults, "reenter"> {
  /** Aborts the wait, which then rejects with the signal's reason. It does not end a lease. */
  signal?: AbortSignal | undefined;
  /** `"read"` shares the lock with other readers. Default `"write"`. */
  mode?: LockMode | undefined;
  /** Makes the lock a semaphore with this many permits in all. */
  limit?: number | string | undefined;
  /** How many of the semaphore's permits to take. Default 1. */
  permits?: number | string | undefined;
  /**
   * `true` shares the hold of an enclosing `withLock` on the same name, if there is one. A held lease gets a
   * further hold, and the lock is free once every hold is released. Default `false`.
   */
  reenter?: boolean | Lease | undefined;
  /** Keeps the work and its release alive past a client disconnect. Found by itself on Workers and Vercel. */
  waitUntil?: WaitUntil | undefined;
}

export interface WithLockOptions extends LockOptions {
  /**
   * `false` answers as soon as the work has ended, and gives the release to `waitUntil`. A loss that only Redis knows
   * of is then an event and no error, and the lock is still held for a moment after the answer. Default `true`.
   */
  awaitRelease?: boolean | undefined;
}

/** A spec, and how the caller will wait for it and keep it. */
export interface LockRequest extends Omit<Settings, "ttlMs" | "hasDefaultTtl" | "reenter"> {
  spec: LockSpec;
  signal: AbortSignal | undefined;
  reenter: boolean | Lease;
  waitUntil: WaitUntilFunction | undefined;
  awaitsRelease?: boolean;
}

const LOCK_OPTIONS = [...DEFAULT_OPTIONS, "mode", "limit", "permits", "signal", "waitUntil"] as const;

export function readRequest(
  client: Client,
  name: LockName,
  given?: LockOptions,
  defaults?: Partial<Settings>,
): LockRequest {
  const { reenter = client.defaults.reenter, ...options } = readOptions(given, LOCK_OPTIONS);
  const { ttlMs, hasDefaultTtl, ...settings } = readSettings(options, { ...client.defaults, ...defaults });
  return merged(settings, {
    spec: readSpec(client.space, name, merged(options, { ttl: ttlMs, hasDefaultTtl })),
    signal: readSignal(options.signal),
    reenter,
    waitUntil: readWaitUntil(options.waitUntil),
  });
}

export function readWorkRequest(
  client: Client,
  name: LockName,
  given?: WithLockOptions,
  defaults?: Partial<Settings>,
): LockRequest {
  const { awaitRelease = true, ...options } = readOptions(given, [...LOCK_OPTIONS, "awaitRelease"]);
  return merged(readRequest(client, name, options, defaults), {
    awaitsRelease: readFlag("awaitRelease", awaitRelease),
  });
}
