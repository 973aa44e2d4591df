/** The lock calls for a server that remembers nothing between requests: its caller carries the hold as a handle. */

import { type LockOptions, readRequest } from "../../src/acquire/options.js";
import { grantForTicket } from "../../src/acquire/resume.js";
import { grantFor } from "../../src/acquire/take.js";
import type { Client } from "../../src/client/client.js";
import type { LockName } from "../../src/core/events.js";
import { carriedEither, carriedLease } from "../../src/guards/carried.js";
import { fromHandle, LEASE, TICKET, toHandle } from "../../src/store/handle.js";
import { type Grant, msUntil, validUntil } from "../../src/store/hold.js";
import { readTtl } from "../../src/store/spec.js";

export interface Standing {
  token: number;
  remainingMs: number;
}

export type Handed = Standing & { lease: string };

export const standingOf = ({ hold, reading }: Grant): Standing => ({
  token: hold.token,
  remainingMs: msUntil(validUntil(reading)),
});

export const handed = (grant: Grant): Handed => ({
  lease: toHandle(LEASE, grant.hold),
  ...standingOf(grant),
});

export async function acquire(
  client: Client,
  { name, reenter, ...options }: Omit<LockOptions, "reenter"> & { name: LockName; reenter?: string },
): Promise<Handed> {
  const request = readRequest(client, name, options);
  const outer = reenter === undefined ? undefined : fromHandle(LEASE, reenter, "reenter");
  return handed(await grantFor(client, request, outer));
}

export const resume = async (client: Client, ticket: string, signal?: AbortSignal): Promise<Handed> =>
  handed(await grantForTicket(client, fromHandle(TICKET, ticket), signal));

export async function checkpoint(client: Client, lease: string, ttl?: unknown): Promise<Standing> {
  const active = carriedEither(client, lease);
  return standingOf(await active.extend({ ttlMs: readTtl(ttl ?? active.hold.ttlMs) }));
}

export const release = async (client: Client, lease: string): Promise<void> =>
  carriedLease(client, LEASE, lease).release();

export const downgrade = async (client: Client, lease: string): Promise<Handed> =>
  handed(await carriedLease(client, LEASE, lease).downgrade());

export async function handOff(client: Client, lease: string, ttl?: unknown): Promise<string> {
  const active = carriedLease(client, LEASE, lease);
  return active.handOff(readTtl(ttl ?? active.hold.ttlMs));
}
