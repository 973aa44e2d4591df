/** One function for each script that acts on a hold, on one database. */
import { InvalidArgumentError, isLossReason, LeaseLostError } from "../errors.js";
import type { Call, CallOptions, Database } from "../redis/database.js";
import type { Readers, Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import { ignore } from "../util/time.js";
import { type Grant, type Hold, namesOf, type Want } from "./hold.js";

export type Identity = Pick<Hold, "space" | "name" | "id">;

export interface Extension {
  ttlMs: number;
  /** Extends no further than this long after the grant. */
  maxHoldMs?: number;
}

/** Lays out keys and arguments as `lua/include/hold.lua` expects them. */
export function callFor(db: Database, hold: Identity, args: Call["args"], options?: CallOptions): Call {
  const records = namesOf(hold.name).map((name) => db.keys.of(hold.space, name));
  const keys = [...records, `${records[0]}:receipt:${hold.id}`];
  return { ...options, name: hold.name, keys, args: [hold.id, ...args] };
}

export function readGrant(reply: Reply, want: Want, id: string): Grant {
  return {
    hold: { ...want, id, token: reply.integer() },
    reading: { sentAt: reply.sentAt, now: reply.integer(), expiry: reply.integer(), since: reply.integer() },
  };
}

export function lost(reply: Reply): never {
  const reason = reply.text();
  // An abandoned or completed hold is, to whoever asks again, one that was released.
  throw new LeaseLostError(isLossReason(reason) ? reason : "released");
}

export function refuseShared(): never {
  throw new InvalidArgumentError(
    "lease",
    "has been re-entered, and its other holds rely on it. End them first.",
  );
}

const heldReaders = (hold: Hold) => ({
  held: (reply: Reply): Grant => readGrant(reply, hold, hold.id),
  lost,
});

export function extend(db: Database, hold: Hold, by: Extension, options?: CallOptions): Promise<Grant> {
  const call = callFor(db, hold, [hold.token, by.ttlMs, by.maxHoldMs ?? 0], options);
  return db.run(scripts.extend, call, heldReaders(hold));
}

/** They give the time held by Redis's clock, unless the hold had been released before. */
export const releaseReaders: Readers<number | undefined> = {
  released: (reply) => reply.integer(),
  "already-released": () => undefined,
  lost,
};

export function release(
  db: Database,
  hold: Hold,
  isQuorumNode: boolean,
  options?: CallOptions,
): Promise<number | undefined> {
  return db.run(scripts.release, callFor(db, hold, [hold.token, +isQuorumNode], options), releaseReaders);
}

/** Never rejects: what it fails to withdraw runs out by itself. */
export function abandon(db: Database, hold: Identity): Promise<void> {
  return db.run(scripts.abandon, callFor(db, hold, [], { timeouts: 1 }), { abandoned: ignore }).catch(ignore);
}

export function downgrade(db: Database, hold: Hold): Promise<Grant> {
  const readers = { ...heldReaders({ ...hold, mode: "read" }), shared: refuseShared };
  return db.run(scripts.downgrade, callFor(db, hold, [hold.token]), readers);
}

export function handOff(db: Database, hold: Hold, ttlMs: number): Promise<void> {
  const readers = { "handed-off": ignore, shared: refuseShared, lost };
  return db.run(scripts.handOff, callFor(db, hold, [hold.token, ttlMs]), readers);
}

export function adoptToken(db: Database, hold: Hold, chosen: number): Promise<Grant> {
  return db.run(
    scripts.adoptToken,
    callFor(db, hold, [hold.token, chosen], { timeouts: 1 }),
    heldReaders(hold),
  );
}
