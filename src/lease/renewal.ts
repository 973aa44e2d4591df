/** Keeps a lease in the background: by the heartbeat that was chosen, or when needed if its length was not. */
import type { HeartbeatLease } from "../client/heartbeat.js";
import type { Settings } from "../client/settings.js";
import { HeartbeatError } from "../core/errors.js";
import { invocationLeftMs, isOnWorkers } from "../core/platform.js";
import { toHandle } from "../store/handle.js";
import { hasReachedMaxHold, type Reading } from "../store/hold.js";
import { abortedWith, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import { keepRenewing, WHEN_NEEDED } from "./renewal-loop.js";

export type RenewalSettings = Pick<Settings, "heartbeat" | "maxHoldMs">;

/** Of a free plan's 50 subrequests, this leaves some for taking the lock and releasing it. */
const MOST_RENEWALS_ON_WORKERS = 40;

function report({ client, hold }: ActiveLease, problem: string): void {
  client.emit({ type: "error", name: hold.name, error: new HeartbeatError(problem) });
}

function heartbeatLeaseOf(active: ActiveLease, maxHoldMs: number, stopped: AbortSignal): HeartbeatLease {
  const { client, hold, deadline } = active;
  const { ttlMs } = hold;
  let renewalsLeft = isOnWorkers() && hold.hasDefaultTtl ? MOST_RENEWALS_ON_WORKERS : Infinity;
  return {
    ttlMs,
    maxHoldMs,
    timeoutMs: client.timeoutMs,
    stopped,
    remainingMs: () => active.remainingMs,
    async renew() {
      if (renewalsLeft-- <= 0) return false;
      const { reading } = await active.extend({ ttlMs, maxHoldMs }, { tries: 1 });
      return !hasReachedMaxHold(reading, maxHoldMs);
    },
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
  granted: Reading,
  { heartbeat, maxHoldMs }: RenewalSettings,
): Promise<(isPaused: boolean) => void> {
  const { ttlMs, hasDefaultTtl } = active.hold;
  // Redis counts the bound from the first grant, which for a re-entry lies in the past.
  const invocationEndsMs = granted.now - granted.since + invocationLeftMs();
  const boundMs = Math.round(Math.max(ttlMs, Math.min(maxHoldMs, invocationEndsMs)));
  const needsDefault = hasDefaultTtl && boundMs > ttlMs;
  const chosen = heartbeat ?? (needsDefault && { start: (lease) => keepRenewing(lease, WHEN_NEEDED) });
  if (!chosen) return ignore;
  let running: AbortController;

  const start = async (): Promise<void> => {
    running = abortedWith(active.signal);
    await chosen.start(heartbeatLeaseOf(active, boundMs, running.signal));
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
