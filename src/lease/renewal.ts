/** Keeps a lease in the background: by the heartbeat that was chosen, or when needed if its length was not. */

import type { HeartbeatLease } from "../client/heartbeat.js";
import type { Settings } from "../client/settings.js";
import { HeartbeatError } from "../core/errors.js";
import { toHandle } from "../store/handle.js";
import type { Grant } from "../store/hold.js";
import { abortedWith, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import { keepRenewing, WHEN_NEEDED } from "./renewal-loop.js";
import { type Bounds, Renewer } from "./renewer.js";

export type RenewalSettings = Pick<Settings, "heartbeat"> & Bounds;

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
  { heartbeat, ...bounds }: RenewalSettings,
): Promise<(isPaused: boolean) => void> {
  const { ttlMs, hasDefaultTtl } = active.hold;
  const needsDefault = hasDefaultTtl && (bounds.maxHoldMs > ttlMs || bounds.holdsFrom !== undefined);
  const chosen = heartbeat ?? (needsDefault && { start: (lease) => keepRenewing(lease, WHEN_NEEDED) });
  if (!chosen) return ignore;
  const renewer = new Renewer(active, grant, bounds);
  let running: AbortController;

  const start = async (): Promise<void> => {
    running = abortedWith(active.signal);
    await chosen.start(heartbeatLeaseOf(active, renewer, running.signal));
    active.signal.throwIfAborted();
  };

  await start();
  return (isPaused) => {
    if (isPaused) running.abort();
    else if (running.signal.aborted && !active.isOver) {
      start().catch(
        (cause) =>
          running.signal.aborted || report(active, `The heartbeat could not resume: ${cause?.message}`),
      );
    }
  };
}
