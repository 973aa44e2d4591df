/** The user's own keys, read and written in the same script that checks the lease. */

import { InvalidArgumentError } from "../core/errors.js";
import { workBehind } from "../lease/lease.js";
import type { Lease } from "../lease/types.js";
import { escapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/data.generated.js";
import { keysOf, lost } from "../store/wire.js";
import { type Duration, readEntryTtl, readOptions, readText, refuse } from "../util/input.js";
import { ignore } from "../util/time.js";
import { fromStored, toStored } from "./values.js";

/** Each call throws `LeaseLostError`, and touches nothing, unless Redis finds the lease held. */
export interface Fenced {
  /** The value as `@upstash/redis` would give it, or `null` if there is none. */
  get<T = unknown>(key: string): Promise<T | null>;
  /** Stores the value as `@upstash/redis` would. Without a `ttl`, the key has no expiry afterwards. */
  set(key: string, value: unknown, options?: { ttl?: Duration }): Promise<void>;
  del(key: string): Promise<void>;
}

function refuseWriter(): never {
  throw new InvalidArgumentError(
    "lease",
    "is a reader's or a semaphore's. Others may hold the lock too, so it cannot write.",
  );
}

/**
 * Reads and writes keys in the lock's own database. A holder that was paused past its lease changes nothing.
 *
 * @example
 * await locks.withLock("stock:42", async (lease) => {
 *   const data = fenced(lease);
 *   await data.set("stock:42", Number(await data.get("stock:42")) - 1);
 * });
 */
export function fenced(lease: Lease): Fenced {
  const covered = workBehind(lease) ?? refuse("lease", "a lease from edgelock", lease);
  const { active } = covered;
  const db = active.client.store.database("fenced");

  async function write(
    key: string,
    change: { deletes: boolean; value: string; ttlMs: number },
  ): Promise<void> {
    readText("key", key);
    covered.assertHeld();
    const { hold } = active;
    if (hold.mode === "read" || hold.limit) refuseWriter();
    const keys = keysOf(db, hold);
    keys.push(`${keys[0]}:write:${hold.token}:${escapeText(key)}`, key);
    const args = { ...hold, ...change, number: ++active.writes.count, knownExpiry: active.deadline.expiry };
    const readers = { written: ignore, "read-only": refuseWriter, lost };
    await active.watch(
      db.run(scripts.fencedWrite, { name: hold.name, space: hold.space, keys, args }, readers),
    );
  }

  return {
    async get<T>(key: string) {
      const { hold } = active;
      const call = {
        name: hold.name,
        space: hold.space,
        keys: [...keysOf(db, hold), readText("key", key)],
        args: hold,
      };
      covered.assertHeld();
      const read = db.run(scripts.fencedGet, call, {
        value: (reply) => fromStored(reply.remainder()) as T,
        absent: () => null,
        lost,
      });
      return active.watch(read);
    },
    async set(key, value, options) {
      const ttlMs = readEntryTtl(readOptions(options, ["ttl"]).ttl);
      await write(key, { deletes: false, value: toStored(value), ttlMs });
    },
    del: (key) => write(key, { deletes: true, value: "", ttlMs: 0 }),
  };
}
