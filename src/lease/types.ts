import type { LockName } from "../core/events.js";
import type { Duration } from "../util/input.js";

/** The right to a lock for a limited time. */
export interface Lease extends AsyncDisposable {
  readonly name: LockName;
  /** Rises with every new holder of the name. Stamp it on the resource to fence off paused holders. */
  readonly token: number;
  /** Aborts with a `LeaseLostError` when the lease is over, before a rival can enter, or its stream is cancelled. */
  readonly signal: AbortSignal;
  /** The time left by the local clock, which on Workers stands still during CPU work. */
  remainingMs(): number;
  /** Asks Redis to leave at least `ttl` (by default the lease's own), or throws `LeaseLostError`. */
  checkpoint(ttl?: Duration): Promise<void>;
  /** Keeps the lock until `work` settles, without making the caller wait for it. */
  holdUntil(work: PromiseLike<unknown>): void;
  /** Frees the hold, and throws `LeaseLostError` if it was already lost. Safe to call again. */
  release(): Promise<void>;
  /** Turns a write lease into a read lease, letting no writer in between. */
  downgrade(): Promise<void>;
  /** Ends this holder's part, and returns a ticket that `locks.resume` accepts once within `ttl`. */
  handOff(options?: { ttl?: Duration | undefined }): Promise<string>;
}

export type Work<T> = (lease: Lease) => T | PromiseLike<T>;
