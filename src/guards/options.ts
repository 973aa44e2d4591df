import { type LockOptions, type LockRequest, readRequest } from "../acquire/options.js";
import type { Client } from "../client/client.js";
import { timerHeartbeat } from "../heartbeat/timer.js";
import type { Duration } from "../util/input.js";

export interface GuardOptions extends Pick<LockOptions, "label" | "maxHold" | "waitUntil"> {
  /** How soon a killed run frees its key. Default 30 s. */
  ttl?: Duration;
  /** How long a duplicate waits for the run that is under way. */
  wait?: Duration;
  /** Keeps a long run's claim. Default: the client's heartbeat, or else `timerHeartbeat()`. */
  heartbeat?: LockOptions["heartbeat"];
}

export const GUARD_OPTIONS = ["ttl", "wait", "label", "heartbeat", "maxHold", "waitUntil"] as const;

export interface ClaimRequest extends LockRequest {
  /** Hex digits that stand for what was asked. The same key with another fingerprint is a mismatch. */
  fingerprint?: string;
  /** The same, but deciding in its place wherever both runs have it. Release 0.1.0 neither writes nor reads it. */
  details?: string;
  /** Whether an expired result will do while another run is under way. */
  takesStale?: boolean;
  failsFast?: boolean;
}

/** Handlers are not written with checkpoints, so a guard has a heartbeat unless it is turned off. */
export function readClaimRequest(
  client: Client,
  key: string,
  options: GuardOptions & Pick<LockOptions, "signal">,
): ClaimRequest {
  const heartbeat = client.defaults.heartbeat ?? timerHeartbeat();
  return readRequest(client, key, options, { heartbeat, waitMs: 0 });
}
