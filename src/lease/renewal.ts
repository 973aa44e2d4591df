/** Keeps a lease in the background, by the heartbeat that was chosen or else by the safety net. */

import type { HeartbeatLease } from "../client/heartbeat.js";
import type { Settings } from "../client/settings.js";
import { HeartbeatError } from "../core/errors.js";
import { invocationLeftMs } from "../core/platform.js";
import { toHandle } from "../store/handle.js";
import { hasReachedMaxHold, type Reading } from "../store/hold.js";
import { abortedWith, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import { safetyNet } from "./safety-net.js";

export type RenewalSettings = Pick<Settings, "heartbeat" | "maxHoldMs">;

function report({ lifecycle: { client, hold } }: ActiveLease, problem: string): void {
  client.emit({ type: "error", name: hold.name, error: new HeartbeatError(problem) });
}

function heartbeatLeaseOf(active: ActiveLease, maxHoldMs: number, stopped: AbortSignal): HeartbeatLease {
  const { lifecycle, timer } = active;
  const { client, hold } = lifecycle;
  const { ttlMs } = hold;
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
    report: (problem) => report(active, problem),
  };
}

/** Resolves, once renewals are under way, to the function that pauses and resumes them. */
export async function startRenewal(
  active: ActiveLease,
  granted: Reading,
  { heartbeat, maxHoldMs }: RenewalSettings,
): Promise<(isPaused: boolean) => void> {
  const { ttlMs, hasDefaultTtl } = active.lifecycle.hold;
  if (heartbeat === false || (!heartbeat && !hasDefaultTtl)) return ignore;
  // Redis counts the bound from the first grant, which for a re-entry lies in the past.
  const invocationEndsMs = granted.now - granted.since + invocationLeftMs();
  const boundMs = Math.round(Math.max(ttlMs, Math.min(maxHoldMs, invocationEndsMs)));
  const renewUntil = heartbeat
    ? (stopped: AbortSignal) => heartbeat.start(heartbeatLeaseOf(active, boundMs, stopped))
    : safetyNet(active, boundMs);
  let running: AbortController;

  async function start(): Promise<void> {
    running = abortedWith(active.signal);
    await renewUntil(running.signal);
    active.signal.throwIfAborted();
  }

  // Work must not begin on the promise of renewals that will not come, so a failure gives the lock back.
  await start().catch(async (cause) => {
    await active.end();
    throw new HeartbeatError(`The heartbeat could not start: ${cause?.message}`, { cause });
  });
  return (isPaused) => {
    if (isPaused) running.abort();
    else if (running.signal.aborted && !active.signal.aborted) {
      start().catch(
        (cause) =>
          running.signal.aborted || report(active, `The heartbeat could not resume: ${cause?.message}`),
      );
    }
  };
}
