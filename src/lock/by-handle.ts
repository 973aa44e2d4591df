/** The lock calls for a server that remembers nothing between requests: its caller carries the hold as a handle. */
import { LeaseLostError } from "../errors.js";
import type { LockName } from "../events.js";
import { now } from "../util/time.js";
import type { Backend } from "./backend.js";
import * as commands from "./commands.js";
import { fromHandle, fromLeaseOrClaim, toHandle } from "./handle.js";
import { type Grant, type Hold, validUntil } from "./hold.js";
import { assertDowngradable } from "./holding.js";
import { type LockRequest, readRequest, readTtl } from "./options.js";
import { grantFor, grantForTicket } from "./taking.js";
import type { LockOptions } from "./types.js";

export interface Standing {
  token: number;
  remainingMs: number;
}

export type CarriedLease = Standing & { lease: string };

/** What the server knows of one try by its caller. */
export type Attempt = Pick<LockRequest, "signal" | "sharedId">;

export const standingOf = ({ hold, reading }: Grant): Standing => ({
  token: hold.token,
  remainingMs: Math.max(0, Math.floor(validUntil(reading) - now())),
});

const carried = (grant: Grant): CarriedLease => ({
  lease: toHandle("lease", grant.hold),
  ...standingOf(grant),
});

async function reportingLoss<T>(backend: Backend, hold: Hold, call: Promise<T>): Promise<T> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof LeaseLostError && error.reason !== "released" && error.reason !== "handed-off") {
      backend.emitLost(hold, error.reason);
    }
    throw error;
  }
}

export async function acquire(
  backend: Backend,
  { name, reenter, ...options }: Omit<LockOptions, "reenter"> & { name: LockName; reenter?: string },
  attempt: Attempt,
): Promise<CarriedLease> {
  const request = { ...readRequest(name, options, backend.defaults), ...attempt };
  const outer = reenter === undefined ? undefined : fromHandle("lease", reenter, "reenter");
  return carried(await grantFor(backend, request, outer));
}

export async function resume(backend: Backend, ticket: string, attempt: Attempt): Promise<CarriedLease> {
  return carried(await grantForTicket(backend, fromHandle("ticket", ticket), attempt));
}

export async function checkpoint(backend: Backend, lease: string, ttl?: unknown): Promise<Standing> {
  const hold = fromLeaseOrClaim(lease);
  const extended = backend.extend(hold, { ttlMs: readTtl(ttl ?? hold.ttlMs) });
  const standing = standingOf(await reportingLoss(backend, hold, extended));
  backend.emit({ type: "extended", name: hold.name, ...standing });
  return standing;
}

/** `ending` gives the time held, or nothing for a repeat. */
export async function endHold(
  backend: Backend,
  hold: Hold,
  ending: Promise<number | undefined>,
): Promise<void> {
  const heldMs = await reportingLoss(backend, hold, ending);
  if (heldMs !== undefined) backend.emit({ type: "released", name: hold.name, token: hold.token, heldMs });
}

export async function release(backend: Backend, lease: string): Promise<void> {
  const hold = fromHandle("lease", lease);
  await endHold(backend, hold, backend.release(hold));
}

export async function downgrade(backend: Backend, lease: string): Promise<CarriedLease> {
  const hold = fromHandle("lease", lease);
  assertDowngradable(hold);
  return carried(await reportingLoss(backend, hold, commands.downgrade(backend.onlyDatabase("lease"), hold)));
}

export async function handOff(backend: Backend, lease: string, ttl?: unknown): Promise<string> {
  const hold = fromHandle("lease", lease);
  const parked = commands.handOff(backend.onlyDatabase("lease"), hold, readTtl(ttl ?? hold.ttlMs));
  await reportingLoss(backend, hold, parked);
  return toHandle("ticket", hold);
}
