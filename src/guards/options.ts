import { timerHeartbeat } from "../heartbeat/timer.js";
import type { GUARD_SPACES } from "../lock/hold.js";
import { type LockRequest, readRequest, type Settings } from "../lock/options.js";
import type { LockOptions } from "../lock/types.js";
import { type Duration, readText } from "../util/input.js";

export interface GuardOptions extends Pick<LockOptions, "maxHold" | "waitUntil"> {
  /** How soon a killed run frees its key. Default 30 s. */
  ttl?: Duration;
  /** How long a duplicate waits for the run that is under way. */
  wait?: Duration;
  /** Keeps a long run's claim. Default: the client's heartbeat, or else `timerHeartbeat()`. */
  heartbeat?: LockOptions["heartbeat"];
}

export const GUARD_OPTIONS = ["ttl", "wait", "heartbeat", "maxHold", "waitUntil"] as const;

export type GuardSpace = (typeof GUARD_SPACES)[number];

export interface ClaimRequest extends LockRequest {
  /** Hex digits that stand for what was asked. The same key with another fingerprint is a mismatch. */
  fingerprint?: string;
}

/** Handlers are not written with checkpoints, so a guard has a heartbeat unless it is turned off. */
export function readClaimRequest(
  space: GuardSpace,
  key: string,
  options: GuardOptions & Pick<LockOptions, "signal">,
  defaults: Settings,
): ClaimRequest {
  const heartbeat = defaults.heartbeat ?? timerHeartbeat();
  const request = readRequest(readText("key", key), options, { ...defaults, heartbeat, waitMs: 0 });
  return { ...request, want: { ...request.want, space } };
}
