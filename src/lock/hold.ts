import type { LockName } from "../events.js";

export type LockMode = "write" | "read";

/** The share of a lock that a caller asks for. `limit` and `permits` are 0 outside a semaphore. */
export interface Share {
  mode: LockMode;
  limit: number;
  permits: number;
}

/** The spaces of `once`, `singleFlight`, `webhookGuard` and `idempotencyGuard`. */
export const GUARD_SPACES = ["once", "flight", "webhook", "request"] as const;

/** What a caller asks for. Locks and each kind of guard have their own `space` of names. */
export interface Want extends Share {
  space: string;
  name: LockName;
  ttlMs: number;
}

/** All that it takes to act on a lease. The id is a secret. */
export interface Hold extends Want {
  id: string;
  token: number;
}

/** What Redis said about a live hold. Only `sentAt` is on the local clock. */
export interface Reading {
  sentAt: number;
  now: number;
  expiry: number;
  since: number;
}

export interface Grant {
  hold: Hold;
  reading: Reading;
}

/** Sorted, so that the order in which a caller lists them makes no difference. */
export const namesOf = (name: LockName): string[] => [...new Set([name].flat())].sort();

export const describeName = (name: LockName): string => JSON.stringify(name).slice(0, 200);

export function overlaps(held: Want, wanted: Want): boolean {
  const heldNames = namesOf(held.name);
  return namesOf(wanted.name).some((name) => heldNames.includes(name));
}

/**
 * The local time until which a reading vouches for the lease. It counts from before the request was sent, less
 * a margin for clock drift and late timers, so it always comes before the expiry in Redis.
 */
export const validUntil = ({ sentAt, now, expiry }: Omit<Reading, "since">): number =>
  sentAt + (expiry - now) * 0.99 - 10;
