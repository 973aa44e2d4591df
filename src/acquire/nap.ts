import type { Invocation } from "../core/invocation.js";
import { onePer } from "../util/memo.js";
import { deferred, now, within } from "../util/time.js";

const sleepersIn = onePer<Invocation, Set<{ earliestAt: number; wake(): void }>>(() => new Set());

/**
 * Sleeps for `ms`, or until another waiter of the invocation wakes after `leastMs`, so that their polls share a
 * request. Resolves to whether it slept for the whole time.
 */
export async function nap(
  invocation: Invocation,
  ms: number,
  leastMs: number,
  signal?: AbortSignal,
): Promise<boolean> {
  const sleepers = sleepersIn(invocation);
  const woken = deferred<boolean>();
  const sleeper = { earliestAt: now() + leastMs, wake: () => woken.resolve(false) };
  function wakeOthers(): true {
    for (const other of sleepers) if (other !== sleeper && other.earliestAt <= now()) other.wake();
    return true;
  }
  sleepers.add(sleeper);
  return within(woken.promise, ms, wakeOthers, signal).finally(() => sleepers.delete(sleeper));
}
