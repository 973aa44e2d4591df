/** How a hold goes to a script that uses `lua/include/hold.lua`, and how that script's answers come back. */

import { isLossReason, LeaseLostError } from "../core/errors.js";
import type { Call, Database } from "../redis/database.js";
import { unescapeText } from "../redis/keys.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Step } from "../redis/step.js";
import { merged } from "../util/merged.js";
import type { Grant, Hold, HoldKey } from "./hold.js";
import type { Freed, HolderInfo, LockInfo } from "./lock-store.js";
import { type LockSpec, namesOf } from "./spec.js";

export const modeLetter = (spec: LockSpec): string => (spec.limit ? "p" : spec.mode.charAt(0));

export function keysOf(db: Database, { space, name, id }: HoldKey): string[] {
  const records = namesOf(name).map((each) => db.keys.of(space, each));
  return [...records, `${records[0]}:receipt:${id}`];
}

/** Of `args`, only those that the script declares are sent. `ownKeys` are suffixes of the first record's key. */
export function callFor<Args extends HoldKey>(
  db: Database,
  args: Args,
  step?: Step,
  ...ownKeys: string[]
): Call<Args> {
  const keys = keysOf(db, args);
  for (const suffix of ownKeys) keys.push(`${keys[0]}:${suffix}`);
  return merged(step, { name: args.name, space: args.space, keys, args });
}

export function lossFrom(reply: Reply): LeaseLostError {
  const reason = reply.text();
  // An abandoned or completed hold is, to whoever asks again, one that was released.
  return new LeaseLostError(isLossReason(reason) ? reason : "released");
}

export function lost(reply: Reply): never {
  throw lossFrom(reply);
}

export const readGrant = (reply: Reply, hold: Omit<Hold, "token">): Grant => ({
  hold: merged(hold, { token: reply.integer() }),
  reading: { sentAt: reply.sentAt, now: reply.integer(), expiry: reply.integer(), since: reply.integer() },
});

export const grantReaders = (hold: Omit<Hold, "token">): Readers<Grant> => ({
  held: (reply) => readGrant(reply, hold),
  lost,
});

/** These readers give the time held by Redis's clock, or nothing if the hold had been released before. */
export const releaseReaders: Readers<number | undefined> = {
  released: (reply) => reply.integer(),
  "already-released": () => undefined,
  lost,
};

function readRarities(reply: Reply): Pick<HolderInfo, "isHandedOff" | "names" | "nameCount"> {
  const isHandedOff = reply.integer() === 1;
  const together = reply.text();
  const names = together.match(/[^{}]+/g)?.map(unescapeText);
  const nameCount = together.match(/\{\}/g)?.length;
  return { ...(names && { names }), ...(nameCount && { nameCount }), ...(isHandedOff && { isHandedOff }) };
}

export const readFreed = (reply: Reply): Freed => ({ heldMs: reply.integer(), ...readRarities(reply) });

function readHolder(reply: Reply): HolderInfo {
  const token = reply.integer();
  const mode = reply.text() === "r" ? "read" : "write";
  const semaphore = { permits: reply.integer(), limit: reply.integer() };
  const counts = { holds: reply.integer(), heldMs: reply.integer(), remainingMs: reply.integer() };
  const label = unescapeText(reply.text());
  return { token, mode, ...counts, label, ...(semaphore.limit > 0 && semaphore), ...readRarities(reply) };
}

export const readLockInfo = (reply: Reply): LockInfo => ({
  waiters: reply.integer(),
  holders: Array.from({ length: reply.integer() }, () => readHolder(reply)),
});
