import { readTtl } from "../store/spec.js";
import { type Duration, readDuration, readFlag, readText, refuse } from "../util/input.js";
import type { Heartbeat } from "./heartbeat.js";

/** The options that `createLocks` can set for every call. */
export interface LockDefaults {
  /** Renews the lease in the background. `false` also turns off the renewal of a default `ttl`. */
  heartbeat?: Heartbeat | false | undefined;
  /** Renewals stop this long after the grant, so that a hung holder lets go. Default 15 min. */
  maxHold?: Duration | undefined;
  /** Exactly how long the lease lasts unless it is extended: 100 ms to 24 h. Default: 30 s, renewed as needed. */
  ttl?: Duration | undefined;
  /** How long to queue for the lock: 0 to 1 h. Default 10 s. */
  wait?: Duration | undefined;
  /** Nobody passes this caller in the queue, even when its poll is late. Default `false`. */
  fair?: boolean | undefined;
  /** Free text that `inspect` shows, up to 256 bytes. */
  label?: string | undefined;
  /** A call inside a `withLock` on the same name shares its hold, and does not queue. Default `false`. */
  reenter?: boolean | undefined;
}

/** The settings that a client can give defaults for, checked. */
export interface Settings {
  ttlMs: number;
  hasDefaultTtl: boolean;
  waitMs: number;
  fair: boolean;
  label: string;
  reenter: boolean;
  /** `false` was chosen, and `undefined` was not. */
  heartbeat: Heartbeat | false | undefined;
  maxHoldMs: number;
}

export const DEFAULT_OPTIONS = ["ttl", "wait", "fair", "label", "heartbeat", "maxHold", "reenter"] as const;

export const readWait = (wait: unknown): number => readDuration("wait", wait, ["0", "1h"]);
export const readMaxHold = (maxHold: unknown): number => readDuration("maxHold", maxHold, ["100ms", "24h"]);

export const BUILT_IN_SETTINGS: Settings = {
  ttlMs: readTtl("30s"),
  hasDefaultTtl: true,
  waitMs: readWait("10s"),
  fair: false,
  label: "",
  reenter: false,
  heartbeat: undefined,
  maxHoldMs: readMaxHold("15min"),
};

export function readSettings(options: LockDefaults, defaults: Settings): Settings {
  const { ttl = defaults.ttlMs, wait = defaults.waitMs, maxHold = defaults.maxHoldMs } = options;
  const { fair = defaults.fair, label = defaults.label, heartbeat = defaults.heartbeat } = options;
  const { reenter = defaults.reenter } = options;
  if (typeof reenter !== "boolean") refuse("reenter", "true or false, or on a call a lease", reenter);
  if (heartbeat !== undefined && heartbeat !== false && typeof heartbeat?.start !== "function") {
    refuse("heartbeat", "false, or a heartbeat such as timerHeartbeat()", heartbeat);
  }
  return {
    ttlMs: readTtl(ttl),
    hasDefaultTtl: defaults.hasDefaultTtl && options.ttl === undefined,
    waitMs: readWait(wait),
    maxHoldMs: readMaxHold(maxHold),
    label: readText("label", label, 0, 256),
    fair: readFlag("fair", fair),
    reenter,
    heartbeat,
  };
}
