/** The lock calls for a server that remembers nothing between requests: its caller carries the hold as a handle. */

import { type LockOptions, readRequest } from "../../acquire/options.js";
import { grantFor, grantForTicket } from "../../acquire/take.js";
import type { Client } from "../../client/client.js";
import type { LockName } from "../../core/events.js";
import { lifecycleOf, lifecycleOfEither } from "../../guards/carried.js";
import { assertReleased } from "../../lease/ending.js";
import { fromHandle, LEASE, TICKET, toHandle } from "../../store/handle.js";
import { type Grant, msUntil, validUntil } from "../../store/hold.js";
import { readTtl } from "../../store/spec.js";

export interface Standing {
  token: number;
  remainingMs: number;
}

export type CarriedLease = Standing & { lease: string };

export const standingOf = ({ hold, reading }: Grant): Standing => ({
  token: hold.token,
  remainingMs: msUntil(validUntil(reading)),
});

const carried = (grant: Grant): CarriedLease => ({
  lease: toHandle(LEASE, grant.hold),
  ...standingOf(grant),
});

export async function acquire(
  client: Client,
  { name, reenter, ...options }: Omit<LockOptions, "reenter"> & { name: LockName; reenter?: string },
): Promise<CarriedLease> {
  const request = readRequest(client, name, options);
  const outer = reenter === undefined ? undefined : fromHandle(LEASE, reenter, "reenter");
  return carried(await grantFor(client, request, outer));
}

export const resume = async (client: Client, ticket: string, signal?: AbortSignal): Promise<CarriedLease> =>
  carried(await grantForTicket(client, fromHandle(TICKET, ticket), signal));

export async function checkpoint(client: Client, lease: string, ttl?: unknown): Promise<Standing> {
  const lifecycle = lifecycleOfEither(client, lease);
  return standingOf(await lifecycle.extend({ ttlMs: readTtl(ttl ?? lifecycle.hold.ttlMs) }));
}

export const release = async (client: Client, lease: string): Promise<void> =>
  assertReleased(await lifecycleOf(client, LEASE, lease).end());

export const downgrade = async (client: Client, lease: string): Promise<CarriedLease> =>
  carried(await lifecycleOf(client, LEASE, lease).downgrade());

export async function handOff(client: Client, lease: string, ttl?: unknown): Promise<string> {
  const lifecycle = lifecycleOf(client, LEASE, lease);
  return lifecycle.handOff(readTtl(ttl ?? lifecycle.hold.ttlMs));
}
