import { isOnWorkers } from "../core/platform.js";
import { hasReachedMaxHold } from "../store/hold.js";
import { backgroundTimer, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";

/** Of a free plan's 50 subrequests, this leaves some for taking the lock and releasing it. */
const MOST_RENEWALS_ON_WORKERS = 40;
const RETRY_MS = 1000;

/**
 * Keeps a lease whose length nobody chose, with one request when a quarter of it is left. Work that is short,
 * or that has checkpoints, never gets that far. Returns the function that starts it, until `stopped` aborts.
 */
export function safetyNet(active: ActiveLease, maxHoldMs: number): (stopped: AbortSignal) => void {
  const { timer } = active;
  const { ttlMs } = active.lifecycle.hold;
  let renewalsLeft = isOnWorkers() ? MOST_RENEWALS_ON_WORKERS : Infinity;

  return (stopped) => {
    let cancel: () => void = ignore;

    function lookAgain(leastMs = 0): void {
      if (stopped.aborted || renewalsLeft === 0) return;
      const { deadline } = timer;
      const dueMs = Math.max(leastMs, timer.remainingMs() - ttlMs / 4);
      cancel = backgroundTimer(dueMs, () => (timer.deadline === deadline ? renew() : lookAgain()));
    }

    function renew(): void {
      renewalsLeft--;
      active.extend({ ttlMs, maxHoldMs }, 1).then(
        (reading) => hasReachedMaxHold(reading, maxHoldMs) || lookAgain(),
        () => lookAgain(RETRY_MS),
      );
    }

    stopped.addEventListener("abort", () => cancel());
    if (maxHoldMs > ttlMs) lookAgain();
  };
}
