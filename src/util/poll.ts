import { backoffMs } from "./backoff.js";

/** What a waiter tells each of its polls. */
export interface Poll {
  waitMs: number;
  waitedMs: number;
  /** A refusal of this poll ends the wait. */
  isLast: boolean;
  /** The shortest sleep that the waiter can afford after it. */
  leastSleepMs: number;
  /** To be called for each request, so that the wait can pace itself. */
  onSend(): void;
  signal?: AbortSignal | undefined;
}

/** The next poll is due `delayMs` after the local time `from`. */
export interface Pause {
  delayMs: number;
  from: number;
}

/** For waiters with no queue to tell them their place. A longer wait can afford longer sleeps. */
export const pollDelayMs = ({ waitMs, waitedMs }: Pick<Poll, "waitMs" | "waitedMs">): number =>
  backoffMs(waitedMs, Math.min(5000, Math.max(1000, waitMs / 16)));
