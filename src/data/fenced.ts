/** The user's own keys, read and written in the same script that checks the lease. */
import { InvalidArgumentError } from "../core/errors.js";
import { workBehind } from "../lease/lease.js";
import type { Lease } from "../lease/types.js";
import { escapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/fenced.generated.js";
import { keysOf, lost } from "../store/wire.js";
import { type Duration, fitsBytes, readEntryTtl, readOptions, readText, refuse } from "../util/input.js";
import { ignore } from "../util/time.js";
import { MOST_VALUE_BYTES } from "../util/values.js";

/** Each call throws `LeaseLostError`, and touches nothing, unless Redis finds the lease held. */
export interface Fenced {
  /** The value as `@upstash/redis` would give it, or `null` if there is none. */
  get<T = unknown>(key: string): Promise<T | null>;
  /** Stores the value as `@upstash/redis` would. Without a `ttl`, the key has no expiry afterwards. */
  set(key: string, value: unknown, options?: { ttl?: Duration }): Promise<void>;
  del(key: string): Promise<void>;
}

function toStored(value: unknown): string {
  let text: string | undefined;
  try {
    text = typeof value === "string" ? value : JSON.stringify(value);
  } catch {
    // Refused below.
  }
  const isLost = typeof value === "number" && !Number.isFinite(value);
  if (text !== undefined && !isLost && fitsBytes(text, MOST_VALUE_BYTES)) return text;
  throw new InvalidArgumentError(
    "value",
    "must be text or JSON of at most 1 MiB: not undefined, NaN, a bigint or a cycle.",
  );
}

/** Text that is not JSON stays text, and so does a number that parsing would change, such as "007" or "1e5". */
function fromStored(stored: string): unknown {
  const text = stored.replace(/^\uFEFF/, "");
  try {
    const value = JSON.parse(text);
    return typeof value === "number" && String(value) !== text ? stored : value;
  } catch {
    return stored;
  }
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
