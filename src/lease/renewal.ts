/** Renews a lease in the background. A chosen heartbeat does so, or else a timer if the `ttl` is the default. */

import type { HeartbeatLease } from "../client/heartbeat.js";
import type { Settings } from "../client/settings.js";
import { HeartbeatError } from "../core/errors.js";
import { toHandle } from "../store/handle.js";
import type { Grant } from "../store/hold.js";
import { Stop } from "../util/stop.js";
import { backgroundTimer, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import { keepRenewing, renewByTimer, WHEN_NEEDED } from "./renewal-loop.js";
import { type Bounds, Renewer } from "./renewer.js";

export type RenewalSettings = Pick<Settings, "heartbeat"> &
  Bounds & {
    /** The grant is for less than the lease's `ttl`, so the first renewal is due as soon as the renewals start. */
    startsShort?: boolean;
  };

/** A short lease is renewed when this much of it is left. Most transactions have ended by then. */
const SHORT_LEASE_LEFT_MS = 2000;

/** Only our own timers know of a short lease. Any other heartbeat goes by the `ttl`, and may be slow to start. */
export const canStartShort = ({ heartbeat }: RenewalSettings): boolean =>
  heartbeat === undefined || Object(heartbeat).start === renewByTimer;

function report({ client, hold }: ActiveLease, problem: string): void {
  client.emit({ type: "error", name: hold.name, error: new HeartbeatError(problem) });
}

function heartbeatLeaseOf(active: ActiveLease, renewer: Renewer, stopped: AbortSignal): HeartbeatLease {
  const { client, hold, deadline } = active;
  const { ttlMs } = hold;
  return {
    ttlMs,
    maxHoldMs: renewer.maxHoldMs,
    isFrugal: renewer.isFrugal,
    timeoutMs: client.timeoutMs,
    stopped,
    remainingMs: () => active.remainingMs,
    renew: () => renewer.renew(),
    delegate() {
      client.store.assertSingle("heartbeat");
      const leadMs = Math.min(ttlMs / 5, client.timeoutMs);
      deadline.verifyBeforeAlarm({ leadMs, ask: () => active.extend({ ttlMs: 0 }) });
      return toHandle(client.handleKind, hold);
    },
    confirm(reading) {
      if (stopped.aborted) return;
      deadline.relayed(reading);
      active.log.extended(deadline.remainingMs);
    },
    lose: (reason) => void (stopped.aborted || active.lose(reason)),
    report: (problem) => report(active, problem),
  };
}

/** Resolves, once renewals are under way, to the function that pauses and resumes them. */
export async function startRenewal(
  active: ActiveLease,
  grant: Grant,
  { heartbeat, maxHoldMs, holdsFrom, startsShort }: RenewalSettings,
): Promise<(isPaused: boolean) => void> {
  const { ttlMs, hasDefaultTtl } = active.hold;
  const needsDefault = hasDefaultTtl && (maxHoldMs > ttlMs || holdsFrom !== undefined || startsShort);
  if (!(heartbeat ?? needsDefault)) return ignore;
  const renewer = new Renewer(active, grant, { maxHoldMs, holdsFrom });
  const [remainingMs, renew] = [() => active.remainingMs, () => renewer.renew()];
  let running: Stop<Error>;

  const start = async (): Promise<void> => {
    running = new Stop<Error>(active.over);
    if (heartbeat) await heartbeat.start(heartbeatLeaseOf(active, renewer, running.signal));
    else keepRenewing({ ttlMs, stopped: running, remainingMs, renew }, WHEN_NEEDED);
    active.over.throwIfAborted();
  };

  if (startsShort) {
    const dueInMs = Math.max(0, active.remainingMs - SHORT_LEASE_LEFT_MS);
    active.over.onAbort(backgroundTimer(dueInMs, () => start().catch(ignore)));
    return ignore;
  }
  await start();
  return (isPaused) => {
    if (isPaused) running.abort(() => new DOMException("The renewals are paused.", "AbortError"));
    else if (running.aborted && !active.isOver) {
      start().catch(
        (cause) => running.aborted || report(active, `The heartbeat could not resume: ${cause?.message}`),
      );
    }
  };
}
