import type { LossReason } from "../core/errors.js";

/** What a holder sends to open a stream of renewals. */
export interface StreamRequest {
  lease: string;
  maxHold?: number | string | undefined;
}

/**
 * The `data` of each server-sent event. The two ends can be different releases during a deploy, so a reader
 * skips types that it does not know, and no field ever changes its meaning.
 */
export type StreamMessage =
  /** The times are on Redis's clock. */
  | { type: "renewed"; now: number; expiry: number; since: number }
  | { type: "ping" }
  /** This stream ends before long: open another, then close this one. */
  | { type: "rotate" }
  /** The lease reaches `maxHold`, and is renewed no further. */
  | { type: "done" }
  | { type: "lost"; reason: LossReason };

/** A dead holder shows only as a failed write, and it can take two writes to fail. */
export const pingIntervalMs = (ttlMs: number): number => Math.min(ttlMs / 9, 10_000);
