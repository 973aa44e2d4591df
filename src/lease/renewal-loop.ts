import type { HeartbeatLease } from "../client/heartbeat.js";
import { Stop } from "../util/stop.js";
import { backgroundTimer, ignore, now } from "../util/time.js";

interface Renewable extends Pick<HeartbeatLease, "ttlMs" | "remainingMs" | "renew"> {
  stopped: AbortSignal | Stop<unknown>;
}

/** A renewal is due when so much of the lease is left, or so much time has passed since the last one. */
type Rhythm = (ttlMs: number) => { leftMs: number; passedMs: number };

/**
 * Renews late, so that short work, and work with checkpoints, needs no renewal. A default lease has 12 s left then,
 * which outlasts an outage of 10 s. A very short one needs a larger share of itself for a slow request.
 */
export const WHEN_NEEDED: Rhythm = (ttlMs) => ({
  leftMs: Math.max(0.4 * ttlMs, Math.min(0.66 * ttlMs, 2000)),
  passedMs: Infinity,
});
export const STEADILY: Rhythm = (ttlMs) => ({ leftMs: ttlMs / 2, passedMs: ttlMs / 3 });

/**
 * The one renewal loop. Until a try is answered, another is sent whenever half of the time left has passed. So few
 * tries span an outage, and one that hangs cannot cost the lease.
 */
export function keepRenewing(lease: Renewable, rhythm: Rhythm): void {
  const { ttlMs, stopped } = lease;
  const { leftMs, passedMs } = rhythm(ttlMs);
  let cancel: () => void = ignore;
  let isDone = stopped.aborted;
  let renewedAt = now();

  const dueInMs = (): number => Math.min(lease.remainingMs() - leftMs, renewedAt + passedMs - now());

  function stop(): void {
    isDone = true;
    cancel();
  }

  function lookIn(ms: number): void {
    cancel();
    if (!isDone) cancel = backgroundTimer(Math.max(0, ms), look);
  }

  function look(): void {
    // A checkpoint has extended the lease meanwhile, so no renewal is due yet.
    if (dueInMs() > ttlMs / 100) return void lookIn(dueInMs());
    const sentAt = now();
    lookIn(Math.max(Math.min(lease.remainingMs(), ttlMs) / 2, ttlMs / 60));
    lease.renew().then((canAddMore) => {
      renewedAt = sentAt;
      if (canAddMore) lookIn(Math.max(dueInMs(), ttlMs / 12));
      else stop();
    }, ignore);
  }

  if (stopped instanceof Stop) stopped.onAbort(stop);
  else stopped.addEventListener("abort", stop);
  lookIn(dueInMs());
}

/** A timer in the holder's own process. It beats steadily only if it can afford to. */
export const renewByTimer = (lease: HeartbeatLease): void =>
  keepRenewing(lease, lease.isFrugal ? WHEN_NEEDED : STEADILY);
