/** What a client needs of a heartbeat, and gives it. `src/heartbeat/` has the ones that come with edgelock. */
import type { LossReason } from "../core/errors.js";
import type { Reading } from "../store/hold.js";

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
  /** Whether the invocation has too few subrequests to renew every third of `ttl` until `maxHold`. */
  readonly isFrugal: boolean;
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
