/** While Redis is reachable and a live caller waits, a lock that nobody holds in Redis is granted within a bound. */
import { groupBy } from "./checker.js";
import type { Excuse, HoldRecord, Span, WaitRecord } from "./history.js";
import type { FreeSpan, Observer } from "./observer.js";
import { lockOf, TIMEOUT_MS } from "./order.js";

export interface Idling extends Span {
  lock: string;
  /** Of the span, the longest time that counts against the bound. */
  idleMs: number;
  boundMs: number;
}

/** `LIVENESS_MS` in lua/include/queue.lua. */
const DROPPED_AFTER_MS = 1000;
/** Two polls that fail, each with its timeout and a pause. */
const FAULTY_POLLS_MS = 4 * TIMEOUT_MS;

const WORTH_JUDGING_MS = 100;

/** `longest_sleep` in lua/include/schedule.lua, for a `wait` of up to 20 s. */
const longestSleepMs = (waiters: number): number => Math.max(1000, 50 * (waiters + 1));

/**
 * A dead waiter at the head of the queue was due within one sleep, and is then dropped. The first live one may have
 * polled just before that, so it takes another sleep and a request.
 */
export const boundMs = (waiters: number): number =>
  2 * longestSleepMs(waiters) + DROPPED_AFTER_MS + TIMEOUT_MS + FAULTY_POLLS_MS;

function unexcusedMs({ from, until }: Span, excuses: Excuse[]): number {
  const within = excuses.filter((each) => each.until > from && each.from < until);
  let [at, idleMs, longestMs] = [from, 0, 0];
  for (const excuse of within.sort((a, b) => a.from - b.from)) {
    idleMs += Math.max(0, excuse.from - at);
    longestMs = Math.max(longestMs, idleMs);
    if (excuse.restarts) idleMs = 0;
    at = Math.max(at, excuse.until);
  }
  return Math.max(longestMs, idleMs + until - at);
}

/** A lock that was taken and freed between two looks was not idle, if its taker got as far as its work. */
function splitAtEntries(spans: FreeSpan[], holds: HoldRecord[]): FreeSpan[] {
  const holdsOf = new Map(groupBy(holds, ({ names }) => [lockOf(names[0] as string)]));
  return spans.flatMap(({ lock, from, until }) => {
    const entries = (holdsOf.get(lock) ?? []).map(({ enteredAt }) => enteredAt);
    const edges = [from, ...entries.filter((at) => from < at && at < until).sort((a, b) => a - b), until];
    return edges
      .slice(1)
      .map((end, index) => ({ lock, from: edges[index] as number, until: end }))
      .filter((span) => span.until - span.from > WORTH_JUDGING_MS);
  });
}

/** Every time that a lock stood free while a caller waited for it, the longest first. */
export function findIdling(
  { freeSpans, mostWaiters }: Pick<Observer, "freeSpans" | "mostWaiters">,
  holds: HoldRecord[],
  waits: WaitRecord[],
  excuses: Excuse[],
): Idling[] {
  const waitsFor = new Map(groupBy(waits, ({ lock }) => [lock]));
  return splitAtEntries(freeSpans, holds)
    .flatMap(({ lock, ...free }) =>
      (waitsFor.get(lock) ?? [])
        .filter(({ from, until }) => until > free.from && from < free.until)
        .map((wait) => {
          const span = { from: Math.max(free.from, wait.from), until: Math.min(free.until, wait.until) };
          const idleMs = unexcusedMs(span, excuses);
          return { lock, ...span, idleMs, boundMs: boundMs(mostWaiters.get(lock) ?? 0) };
        }),
    )
    .sort((a, b) => b.idleMs - a.idleMs);
}
