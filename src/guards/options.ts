import { type LockOptions, type LockRequest, readRequest } from "../acquire/options.js";
import type { Client } from "../client/client.js";
import { timerHeartbeat } from "../heartbeat/timer.js";
import type { RenewalSettings } from "../lease/renewal.js";
import { type Duration, readPeriod } from "../util/input.js";

export interface GuardOptions extends Pick<LockOptions, "label" | "maxHold" | "waitUntil"> {
  /** How soon a killed run frees its key. Default 30 s. */
  ttl?: Duration | undefined;
  /** How long a duplicate waits for the run that is under way. */
  wait?: Duration | undefined;
  /** Keeps a long run's claim. Default: the client's heartbeat, or else a timer. */
  heartbeat?: LockOptions["heartbeat"] | undefined;
}

export const GUARD_OPTIONS = ["ttl", "wait", "label", "heartbeat", "maxHold", "waitUntil"] as const;

export const readRemember = (remember: unknown = "1d"): number => readPeriod("remember", remember);

export interface ClaimRequest extends LockRequest {
  /** Hex digits that stand for what was asked. The same key with another fingerprint is a mismatch. */
  fingerprint?: string;
  /** A second digest of what was asked. If both runs have one, these are compared and the fingerprints are not. */
  details?: string;
  /** Whether an expired result will do while another run is under way. */
  takesStale?: boolean;
  /** Whether to give up early in an outage, because the caller can go on without Redis. */
  failsFast?: boolean;
  holdsFrom?: RenewalSettings["holdsFrom"];
  /** The wait goes on for as long as a run is alive, and `waitMs` bounds only an outage. */
  outlastsRun?: boolean;
  /** How long the run will be remembered. If it is given, a `once` inside the run is a step of that run. */
  keepMs?: number;
  /** How much longer a record that this caller replays must last, since the caller is a step of a guard. */
  stepMs?: number;
}

/** Handlers are not written with checkpoints, so even a claim whose `ttl` was chosen is renewed by default. */
export function readClaimRequest(
  client: Client,
  key: string,
  options: GuardOptions & Pick<LockOptions, "signal">,
): ClaimRequest {
  const request = readRequest(client, key, options, { waitMs: 0 });
  return request.spec.hasDefaultTtl
    ? request
    : { ...request, heartbeat: request.heartbeat ?? timerHeartbeat() };
}
