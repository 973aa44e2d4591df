import type { HeartbeatLease } from "../client/heartbeat.js";
import { backgroundTimer, ignore } from "../util/time.js";

/**
 * Renews every third of `ttl`, and sooner after a failure. A beat does not wait for the one before it, so one
 * hung request cannot cost the lease.
 */
export function keepBeating(
  lease: Pick<HeartbeatLease, "ttlMs" | "stopped" | "remainingMs" | "renew">,
): void {
  const { ttlMs, stopped } = lease;
  let cancel: () => void = ignore;
  let isDone = stopped.aborted;

  function stop(): void {
    isDone = true;
    cancel();
  }

  function beatIn(ms: number): void {
    cancel();
    if (!isDone) cancel = backgroundTimer(ms, beat);
  }

  function beat(): void {
    beatIn(ttlMs / 3);
    lease.renew().then(
      (canAddMore) => canAddMore || stop(),
      () => beatIn(ttlMs / 12),
    );
  }

  stopped.addEventListener("abort", stop);
  beatIn(Math.min(lease.remainingMs(), ttlMs) / 3);
}
