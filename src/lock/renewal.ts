import { HeartbeatError } from "../errors.js";
import { invocationLeftMs } from "../platform.js";
import { eitherAborted, ignore } from "../util/time.js";
import { toHandle } from "./handle.js";
import type { Reading } from "./hold.js";
import type { Holding } from "./holding.js";
import type { LockRequest } from "./options.js";
import type { HeartbeatLease } from "./types.js";

export const hasReachedMaxHold = ({ expiry, since }: Reading, maxHoldMs: number): boolean =>
  expiry >= since + maxHoldMs;

function heartbeatLeaseOf(holding: Holding, maxHoldMs: number): HeartbeatLease {
  const { backend, hold, tenure } = holding;
  const { ttlMs } = hold;
  const stopped = eitherAborted(tenure.signal, holding.ended);
  return {
    ttlMs,
    maxHoldMs,
    timeoutMs: backend.timeoutMs,
    stopped,
    remainingMs: () => tenure.remainingMs(),
    renew: async () => !hasReachedMaxHold(await holding.extend({ ttlMs, maxHoldMs }), maxHoldMs),
    delegate() {
      backend.refuseQuorum("heartbeat");
      const leadMs = Math.min(ttlMs / 5, backend.timeoutMs);
      tenure.verifyBeforeLapse({ leadMs, ask: () => holding.extend({ ttlMs: 0 }) });
      return toHandle(hold.space === "lock" ? "lease" : "claim", hold);
    },
    confirm(reading) {
      if (stopped.aborted) return;
      tenure.relayed(reading);
      holding.emitExtended();
    },
    lose: (reason) => void (stopped.aborted || tenure.lose(reason)),
    report: (problem) => backend.emit({ type: "error", name: hold.name, error: new HeartbeatError(problem) }),
  };
}

/** Work must not begin on the promise of renewals that will not come, so a failure gives the lock back. */
export async function startHeartbeat(
  holding: Holding,
  { heartbeat, maxHoldMs }: Pick<LockRequest, "heartbeat" | "maxHoldMs">,
): Promise<void> {
  if (!heartbeat) return;
  try {
    const boundMs = Math.max(holding.hold.ttlMs, Math.min(maxHoldMs, invocationLeftMs()));
    await heartbeat.start(heartbeatLeaseOf(holding, Math.round(boundMs)));
    holding.assertHeld();
  } catch (cause) {
    await holding.release().catch(ignore);
    throw new HeartbeatError(`The heartbeat could not start: ${(cause as Error)?.message}`, { cause });
  }
}
