/** What a waiter tells each of its polls. */
export interface Poll {
  waitMs: number;
  waitedMs: number;
  /** A refusal of this poll ends the wait. */
  isLast: boolean;
  /** The shortest sleep that the waiter can afford after it. */
  leastSleepMs: number;
  signal?: AbortSignal | undefined;
}

/** The next poll is due `delayMs` after the local time `from`. */
export interface Pause {
  delayMs: number;
  from: number;
}

/** For waiters with no queue to tell them their place: the longer they have waited, the longer they sleep. */
export function backoffMs({ waitMs, waitedMs }: Pick<Poll, "waitMs" | "waitedMs">): number {
  const cap = Math.min(5000, Math.max(1000, waitMs / 16));
  return Math.min(cap, 40 + waitedMs / 2) * (0.6 + 0.4 * Math.random());
}
