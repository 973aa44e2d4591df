/** The two scripts of `fenced`, on a lease that this process keeps or that another has sent. */
import { InvalidArgumentError } from "../core/errors.js";
import type { ActiveLease } from "../lease/active-lease.js";
import { escapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/data.generated.js";
import { keysOf, lost } from "../store/wire.js";
import { readEntryTtl, readText } from "../util/input.js";
import { decodeData, encodeData } from "./values.js";

export interface Change {
  deletes: boolean;
  value: string;
  ttlMs: number;
}

/** What lets Redis tell a late write. `lua/data/fenced-write.lua` says how. */
interface Dating {
  number: number;
  knownExpiry: number;
  graceMs: number;
}

export const DELETION: Change = { deletes: true, value: "", ttlMs: 0 };

export const settingOf = (value: unknown, ttl: string | undefined): Change => ({
  deletes: false,
  ttlMs: readEntryTtl(ttl),
  value: encodeData(value),
});

function refuseWriter(): never {
  throw new InvalidArgumentError(
    "lease",
    "is a reader's or a semaphore's. Others may hold the lock too, so it cannot write.",
  );
}

function refuseType(): never {
  throw new InvalidArgumentError("key", "holds another Redis type than a string.");
}

export async function readFenced<T>(active: ActiveLease, key: string): Promise<T | null> {
  const { hold } = active;
  const db = active.client.store.database("fenced");
  const keys = [...keysOf(db, hold), readText("key", key)];
  const call = { name: hold.name, space: hold.space, keys, args: hold };
  return active.watch(
    db.run(scripts.fencedGet, call, {
      value: (reply) => decodeData(key, reply.remainder()) as T,
      absent: () => null,
      "other-type": refuseType,
      lost,
    }),
  );
}

/** Resolves to false if this write's number has been used or passed, and the key holds another value. */
export async function writeFenced(
  active: ActiveLease,
  key: string,
  write: Change & Dating,
): Promise<boolean> {
  const { hold } = active;
  if (hold.mode === "read" || hold.limit) refuseWriter();
  const db = active.client.store.database("fenced");
  const keys = keysOf(db, hold);
  keys.push(`${keys[0]}:write:${hold.token}:${escapeText(readText("key", key))}`, key);
  const call = { name: hold.name, space: hold.space, keys, args: { ...hold, ...write } };
  const readers = {
    written: () => true,
    overtaken: () => false,
    "read-only": refuseWriter,
    "other-type": refuseType,
    lost,
  };
  return active.watch(db.run(scripts.fencedWrite, call, readers));
}
