/** What a caller asks for: which names, in which mode, for how long. */

import { InvalidArgumentError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { readDuration, readInteger, readText, refuse } from "../util/input.js";
import { merged } from "../util/merged.js";

export type LockMode = "write" | "read";

export interface LockSpec {
  /** Names in different spaces never meet. */
  space: string;
  name: LockName;
  ttlMs: number;
  /** Nobody chose `ttlMs`, so it is not meant as a bound on the work. */
  hasDefaultTtl: boolean;
  mode: LockMode;
  /** `limit` and `permits` are 0 outside a semaphore. */
  limit: number;
  permits: number;
}

const MOST_NAMES = 100;
const MOST_PERMITS = 1_000_000;

/** Sorted, so that the order in which a caller lists them makes no difference. */
export const namesOf = (name: LockName): string[] =>
  typeof name === "string" ? [name] : [...new Set(name)].sort();

export const describeName = (name: LockName): string => JSON.stringify(name).slice(0, 200);

export const readTtl = (ttl: unknown): number => readDuration("ttl", ttl, ["100ms", "24h"]);

export function readName(name: unknown, argument = "name"): LockName {
  if (!Array.isArray(name)) return readText(argument, name);
  const count = new Set(name).size;
  if (count < 1 || count > MOST_NAMES) refuse(argument, `a list of 1 to ${MOST_NAMES} names`, count);
  return Array.from(new Set(name), (each) => readText(argument, each));
}

export function readSpec(
  space: string,
  name: unknown,
  given: { ttl: unknown; hasDefaultTtl: boolean; mode?: unknown; limit?: unknown; permits?: unknown },
): LockSpec {
  const spec = { space, name: readName(name), ttlMs: readTtl(given.ttl), hasDefaultTtl: given.hasDefaultTtl };
  const { mode: typed = "write", limit, permits } = given;
  const mode = String(typed).trim().toLowerCase();
  if (mode !== "write" && mode !== "read") refuse("mode", '"write" or "read"', typed);
  if (limit === undefined) {
    if (permits !== undefined) throw new InvalidArgumentError("permits", "needs a `limit` to count against.");
    return merged(spec, { mode, limit: 0, permits: 0 } as const);
  }
  if (mode === "read") throw new InvalidArgumentError("limit", "makes a semaphore, which has no read mode.");
  const total = readInteger("limit", limit, 1, MOST_PERMITS);
  return { ...spec, mode, limit: total, permits: readInteger("permits", permits ?? 1, 1, total) };
}

export function refuseUpgrade(): never {
  throw new InvalidArgumentError(
    "mode",
    "cannot upgrade a read lease to write. Release it, then take the write lock.",
  );
}

export function refuseShared(): never {
  throw new InvalidArgumentError(
    "lease",
    "has been re-entered, and its other holds rely on it. End them first.",
  );
}
