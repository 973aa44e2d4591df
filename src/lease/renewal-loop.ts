import type { HeartbeatLease } from "../client/heartbeat.js";
import { backoffMs } from "../util/backoff.js";
import { backgroundTimer, ignore, now } from "../util/time.js";

type Renewable = Pick<HeartbeatLease, "ttlMs" | "stopped" | "remainingMs" | "renew">;

/** A renewal is due when so much of a `ttl` is left, or so much has passed since the last one. */
interface Rhythm {
  left: number;
  passed: number;
}

/** For a lease whose length nobody chose. Work that is short, or that has checkpoints, never gets that far. */
export const WHEN_NEEDED: Rhythm = { left: 1 / 4, passed: Infinity };
export const STEADILY: Rhythm = { left: 1 / 2, passed: 1 / 3 };

/** The one renewal loop. A try does not wait for the one before it, so one hung request cannot cost the lease. */
export function keepRenewing(lease: Renewable, rhythm: Rhythm): void {
  const { ttlMs, stopped } = lease;
  let cancel: () => void = ignore;
  let isDone = stopped.aborted;
  let renewedAt = now();
  let failingSince: number | undefined;

  const dueInMs = (): number =>
    Math.min(lease.remainingMs() - rhythm.left * ttlMs, renewedAt + rhythm.passed * ttlMs - now());

  function stop(): void {
    isDone = true;
    cancel();
  }

  function lookIn(ms: number): void {
    cancel();
    if (!isDone) cancel = backgroundTimer(Math.max(0, ms), look);
  }

  function look(): void {
    // A checkpoint has made it needless.
    if (dueInMs() > ttlMs / 100) return void lookIn(dueInMs());
    const sentAt = now();
    lookIn((rhythm.left * ttlMs) / 2);
    lease.renew().then(
      (canAddMore) => {
        [renewedAt, failingSince] = [sentAt, undefined];
        if (canAddMore) lookIn(Math.max(dueInMs(), ttlMs / 12));
        else stop();
      },
      () => {
        failingSince ??= sentAt;
        lookIn(backoffMs(ttlMs / 20 + now() - failingSince, (rhythm.left * ttlMs) / 6));
      },
    );
  }

  stopped.addEventListener("abort", stop);
  lookIn(dueInMs());
}
