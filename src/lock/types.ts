import type { LossReason } from "../errors.js";
import type { LockName } from "../events.js";
import type { WaitUntil } from "../platform.js";
import type { Duration } from "../util/input.js";
import type { LockMode, Reading } from "./hold.js";

/** How a lease is kept alive in the background. */
export interface HeartbeatOptions {
  /** Renews the lease in the background. Without one, only `checkpoint()` extends it. Default `false`. */
  heartbeat?: Heartbeat | false;
  /** The heartbeat renews until this long after the grant, so that a hung holder lets go. Default 15 min. */
  maxHold?: Duration;
}

/** The options that `createLocks` can set for every call. */
export interface LockDefaults extends HeartbeatOptions {
  /** How long the lease lasts unless it is extended: 100 ms to 24 h. Default 30 s. */
  ttl?: Duration;
  /** How long to queue for the lock: 0 to 1 h. Default 10 s. */
  wait?: Duration;
  /** Nobody passes this caller in the queue, even when its poll is late. Default `false`. */
  fair?: boolean;
  /** Free text that `inspect` shows, up to 256 bytes. */
  label?: string;
}

export interface LockOptions extends LockDefaults {
  /** Aborts the wait, which then rejects with the signal's reason. It does not end a lease. */
  signal?: AbortSignal;
  /** `"read"` shares the lock with other readers. Default `"write"`. */
  mode?: LockMode;
  /** Makes the lock a semaphore with this many permits in all. */
  limit?: number | string;
  /** How many of the semaphore's permits to take. Default 1. */
  permits?: number | string;
  /** A held lease on the same name. Adds a hold to it; the lock is free once every hold is released. */
  reenter?: Lease;
  /** Keeps the work and its release alive past a client disconnect. Found by itself on Workers and Vercel. */
  waitUntil?: WaitUntil;
}

/** The right to a lock for a limited time. */
export interface Lease extends AsyncDisposable {
  readonly name: LockName;
  /** Rises with every new holder of the name. Stamp it on the resource to fence off paused holders. */
  readonly token: number;
  /** Aborts when the lease is over, before a rival can enter. Its reason is a `LeaseLostError`. */
  readonly signal: AbortSignal;
  /** The time left by the local clock, which on Workers stands still during CPU work. */
  remainingMs(): number;
  /** Asks Redis to leave at least `ttl` (by default the lease's own), or throws `LeaseLostError`. */
  checkpoint(ttl?: Duration): Promise<void>;
  /** Frees the hold, and throws `LeaseLostError` if it was already lost. Safe to call again. */
  release(): Promise<void>;
  /** Turns a write lease into a read lease, letting no writer in between. */
  downgrade(): Promise<void>;
  /** Ends this holder's part, and returns a ticket that `locks.resume` accepts once within `ttl`. */
  handOff(options?: { ttl?: Duration }): Promise<string>;
}

/** Keeps a lease alive for as long as its holder is. */
export interface Heartbeat {
  /** Resolves once renewals are under way. They must stop when `lease.stopped` aborts. */
  start(lease: HeartbeatLease): void | Promise<void>;
}

/** A lease as its heartbeat sees it. */
export interface HeartbeatLease {
  readonly ttlMs: number;
  readonly maxHoldMs: number;
  readonly timeoutMs: number;
  readonly stopped: AbortSignal;
  remainingMs(): number;
  /** Extends the lease from this process. Resolves to `false` once no renewal can add more time. */
  renew(): Promise<boolean>;
  /** Returns the secret with which another process can renew the lease. */
  delegate(): string;
  /** Passes on another process's renewal. `sentAt` is any local time before it began. */
  confirm(reading: Reading): void;
  lose(reason: LossReason): void;
  /** Sends a failure that the heartbeat will try to get over to `onEvent`. */
  report(problem: string): void;
}

export interface HolderInfo {
  token: number;
  mode: LockMode;
  /** 1, plus 1 for each `reenter`. */
  holds: number;
  label: string;
  heldMs: number;
  remainingMs: number;
  /** On a semaphore: this holder's permits, and the total. */
  permits?: number;
  limit?: number;
}

export interface LockInfo {
  holders: HolderInfo[];
  waiters: number;
}

export interface LockPage {
  locks: (LockInfo & { name: string })[];
  /** Pass it back for the next page. Absent on the last one; a page before that may be empty. */
  cursor?: string;
}
