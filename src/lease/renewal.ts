import type { Settings } from "../client.js";
import { HeartbeatError } from "../errors.js";
import { invocationLeftMs } from "../platform.js";
import type { Reading } from "../store/hold.js";
import { eitherAborted } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import { toHandle } from "./handle.js";
import type { HeartbeatLease } from "./types.js";

export const hasReachedMaxHold = ({ expiry, since }: Reading, maxHoldMs: number): boolean =>
  expiry >= since + maxHoldMs;

function heartbeatLeaseOf(active: ActiveLease, maxHoldMs: number): HeartbeatLease {
  const { lifecycle, timer } = active;
  const { client, hold } = lifecycle;
  const { ttlMs } = hold;
  const stopped = eitherAborted(timer.signal, active.stopped);
  return {
    ttlMs,
    maxHoldMs,
    timeoutMs: client.timeoutMs,
    stopped,
    remainingMs: () => timer.remainingMs(),
    renew: async () => !hasReachedMaxHold(await active.extend({ ttlMs, maxHoldMs }), maxHoldMs),
    delegate() {
      client.store.assertSingle("heartbeat");
      const leadMs = Math.min(ttlMs / 5, client.timeoutMs);
      timer.verifyBeforeLapse({ leadMs, ask: () => active.extend({ ttlMs: 0 }) });
      return toHandle(client.handleKind, hold);
    },
    confirm(reading) {
      if (stopped.aborted) return;
      timer.relayed(reading);
      lifecycle.reportExtended(timer.deadline);
    },
    lose: (reason) => void (stopped.aborted || timer.lose(reason)),
    report: (problem) => client.emit({ type: "error", name: hold.name, error: new HeartbeatError(problem) }),
  };
}

/** Work must not begin on the promise of renewals that will not come, so a failure gives the lock back. */
export async function startRenewal(
  active: ActiveLease,
  { heartbeat, maxHoldMs }: Pick<Settings, "heartbeat" | "maxHoldMs">,
): Promise<ActiveLease> {
  if (!heartbeat) return active;
  try {
    const boundMs = Math.max(active.lifecycle.hold.ttlMs, Math.min(maxHoldMs, invocationLeftMs()));
    await heartbeat.start(heartbeatLeaseOf(active, Math.round(boundMs)));
    active.assertHeld();
    return active;
  } catch (cause) {
    await active.end();
    throw new HeartbeatError(`The heartbeat could not start: ${(cause as Error)?.message}`, { cause });
  }
}
