/** A guard's claim is a lock in a space of its own. */
import type { Client } from "../client.js";
import type { LockEvent } from "../events.js";
import type { HandleKind } from "../lease/handle.js";

/** The spaces of `once`, `singleFlight`, `webhookGuard` and `idempotencyGuard`. */
const GUARD_SPACES = ["once", "flight", "webhook", "request"] as const;

export type GuardSpace = (typeof GUARD_SPACES)[number];

export const CLAIM: HandleKind = { name: "claim", spaces: GUARD_SPACES };

export function guardClient(client: Client, space: GuardSpace): Client {
  // A load that `invalidate` cuts off is routine, and must not trip an alert on lost leases.
  const isRoutine = (event: LockEvent): boolean =>
    space === "flight" && event.type === "lost" && event.reason === "forced";
  return { ...client, space, handleKind: CLAIM, emit: (event) => isRoutine(event) || client.emit(event) };
}
