import { InvalidArgumentError } from "../errors.js";
import type { LockName } from "../events.js";
import { readWaitUntil } from "../platform.js";
import { readDuration, readInteger, readOptions, readSignal, readText, refuse } from "../util/input.js";
import { namesOf, type Share, type Want } from "./hold.js";
import type { Heartbeat, Lease, LockDefaults, LockOptions } from "./types.js";

/** The settings that a client can give defaults for, checked. */
export interface Settings {
  ttlMs: number;
  waitMs: number;
  fair: boolean;
  label: string;
  /** Guards tell `false`, which turns their timer off, from no setting. */
  heartbeat: Heartbeat | false | undefined;
  maxHoldMs: number;
}

export interface LockRequest extends Omit<Settings, "ttlMs"> {
  want: Want;
  signal: AbortSignal | undefined;
  reenter: Lease | undefined;
  waitUntil: ReturnType<typeof readWaitUntil>;
  /** A hold id that all of a caller's retries use, so that they stand for one hold. */
  sharedId?: string | undefined;
}

const MOST_NAMES = 100;
const MOST_PERMITS = 1_000_000;

export const DEFAULT_OPTIONS = ["ttl", "wait", "fair", "label", "heartbeat", "maxHold"] as const;
const LOCK_OPTIONS = [
  ...DEFAULT_OPTIONS,
  "mode",
  "limit",
  "permits",
  "signal",
  "reenter",
  "waitUntil",
] as const;

export const BUILT_IN_SETTINGS: Settings = {
  ttlMs: 30_000,
  waitMs: 10_000,
  fair: false,
  label: "",
  heartbeat: undefined,
  maxHoldMs: 900_000,
};

export const readTtl = (ttl: unknown): number => readDuration("ttl", ttl, ["100ms", "24h"]);
export const readWait = (wait: unknown): number => readDuration("wait", wait, ["0", "1h"]);
export const readMaxHold = (maxHold: unknown): number => readDuration("maxHold", maxHold, ["100ms", "24h"]);

export function readName(name: LockName): LockName {
  if (!Array.isArray(name)) return readText("name", name);
  const count = new Set(name).size;
  if (count < 1 || count > MOST_NAMES) refuse("name", `a list of 1 to ${MOST_NAMES} names`, count);
  return Array.from(new Set(name), (each) => readText("name", each));
}

export function readSettings(options: LockDefaults, defaults: Settings): Settings {
  const { ttl = defaults.ttlMs, wait = defaults.waitMs, maxHold = defaults.maxHoldMs } = options;
  const { fair = defaults.fair, label = defaults.label, heartbeat = defaults.heartbeat } = options;
  if (typeof fair !== "boolean") refuse("fair", "true or false", fair);
  if (heartbeat !== undefined && heartbeat !== false && typeof heartbeat?.start !== "function") {
    refuse("heartbeat", "false, or a heartbeat such as timerHeartbeat()", heartbeat);
  }
  return {
    ttlMs: readTtl(ttl),
    waitMs: readWait(wait),
    maxHoldMs: readMaxHold(maxHold),
    label: readText("label", label, 0, 256),
    fair,
    heartbeat,
  };
}

export function readShare({ mode: given = "write", limit, permits }: LockOptions): Share {
  const mode = String(given).trim().toLowerCase();
  if (mode !== "write" && mode !== "read") refuse("mode", '"write" or "read"', given);
  if (limit === undefined) {
    if (permits !== undefined) throw new InvalidArgumentError("permits", "needs a `limit` to count against.");
    return { mode, limit: 0, permits: 0 };
  }
  if (mode === "read") throw new InvalidArgumentError("limit", "makes a semaphore, which has no read mode.");
  const total = readInteger("limit", limit, 1, MOST_PERMITS);
  return { mode, limit: total, permits: readInteger("permits", permits ?? 1, 1, total) };
}

export function readRequest(name: LockName, given: LockOptions | undefined, defaults: Settings): LockRequest {
  const options = readOptions(given, LOCK_OPTIONS);
  const { ttlMs, ...settings } = readSettings(options, defaults);
  return {
    ...settings,
    want: { space: "lock", name: readName(name), ttlMs, ...readShare(options) },
    signal: readSignal(options.signal),
    reenter: options.reenter,
    waitUntil: readWaitUntil(options.waitUntil),
  };
}

/** Re-entry never waits for more than is held: two callers that both did so would deadlock. */
export function assertCovers(held: Want, wanted: Want): void {
  const heldNames = namesOf(held.name);
  if (held.space !== wanted.space || namesOf(wanted.name).some((name) => !heldNames.includes(name))) {
    throw new InvalidArgumentError(
      "name",
      "goes beyond the lease that it re-enters. Take all names at once.",
    );
  }
  if (wanted.limit !== held.limit || wanted.permits > held.permits) {
    throw new InvalidArgumentError(
      "permits",
      "must fit within the lease that it re-enters, under the same `limit`.",
    );
  }
  if (wanted.mode === "write" && held.mode === "read") throw upgradeRefused();
}

export const upgradeRefused = (): Error =>
  new InvalidArgumentError(
    "mode",
    "cannot upgrade a read lease to write. Release it, then take the write lock.",
  );
