/** A guard's claim is a lock in a space of its own. */
import type { Client } from "../client.js";
import type { HandleKind } from "../lease/handle.js";

/** The spaces of `once`, `singleFlight`, `webhookGuard` and `idempotencyGuard`. */
const GUARD_SPACES = ["once", "flight", "webhook", "request"] as const;

export type GuardSpace = (typeof GUARD_SPACES)[number];

export const CLAIM: HandleKind = { name: "claim", spaces: GUARD_SPACES };

export const guardClient = (client: Client, space: GuardSpace): Client => ({
  ...client,
  space,
  handleKind: CLAIM,
});
