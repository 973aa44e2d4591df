import type { HoldOutcome } from "../core/events.js";
import { now } from "../util/time.js";
import type { LockSpec } from "./spec.js";

/** What Redis has granted, and all that it takes to act on it. The id is a secret. */
export interface Hold extends LockSpec {
  id: string;
  token: number;
  /** How long its grant took, for the event that ends it. */
  waitedMs?: number | undefined;
  /** The digest of the `input` of a claim that travels as a handle, to be stored with its result. */
  details?: string | undefined;
}

/** A quarter of the id: enough to tell holds apart, and far too little to act on one. */
export const refOf = ({ id }: Hold): string => id.slice(0, 8);

/** Enough to find an id in Redis, whether or not it was ever granted. */
export type HoldKey = Pick<Hold, "space" | "name" | "id">;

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
  /** Tells those who heard of the grant how its holder's part ended. Only the first call counts. */
  onOutcome?: (outcome: HoldOutcome) => void;
}

/**
 * The local time until which a reading vouches for the lease. It counts from before the request was sent, less
 * a margin for clock drift and late timers, so it always comes before the expiry in Redis.
 */
export const validUntil = ({ sentAt, now, expiry }: Omit<Reading, "since">): number =>
  sentAt + (expiry - now) * 0.99 - 10;

export const msUntil = (deadline: number): number => Math.max(0, Math.floor(deadline - now()));

export const hasReachedMaxHold = ({ expiry, since }: Reading, maxHoldMs: number): boolean =>
  expiry >= since + maxHoldMs;

/** A quorum's lease is good only for as long as it is good on the whole majority. */
export const shortest = <G extends Grant>(grants: G[]): G =>
  grants.reduce((a, b) => (validUntil(a.reading) <= validUntil(b.reading) ? a : b));
