/** A lease or a claim that another process took, and has sent here as a handle. */
import type { Client } from "../client/client.js";
import type { GuardSpace } from "../core/spaces.js";
import { ActiveLease } from "../lease/active-lease.js";
import { fromHandle, type HandleKind, LEASE } from "../store/handle.js";
import { CLAIM, guardClient } from "./claim-space.js";

export function carriedLease(
  client: Client,
  kind: HandleKind,
  handle: string,
  argument?: string,
): ActiveLease {
  const hold = fromHandle(kind, handle, argument);
  return new ActiveLease(kind.name === CLAIM.name ? guardClient(client, hold.space as GuardSpace) : client, {
    hold,
  });
}

/** For the calls that keep a hold alive, whether it is a lock's or a guard's. */
export const carriedEither = (client: Client, handle: string): ActiveLease =>
  carriedLease(client, /^\s*claim/.test(handle) ? CLAIM : LEASE, handle, "lease");
