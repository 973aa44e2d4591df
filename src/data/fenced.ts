/** The user's own keys, read and written in the same script that checks the lease. */

import { workBehind } from "../lease/lease.js";
import type { Lease } from "../lease/types.js";
import { readOptions, refuse } from "../util/input.js";
import { type Change, DELETION, readFenced, settingOf, writeFenced } from "./fenced-steps.js";

/** Each call throws `LeaseLostError`, and touches nothing, unless Redis finds the lease held. */
export interface Fenced {
  /** The value as `@upstash/redis` would give it, or `null` if there is none. */
  get<T = unknown>(key: string): Promise<T | null>;
  /** Stores the value as `@upstash/redis` would. Without a `ttl`, such as `"1h"`, the key has no expiry afterwards. */
  set(key: string, value: unknown, options?: { ttl?: string | undefined }): Promise<void>;
  del(key: string): Promise<void>;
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
  active.client.store.assertSingle("fenced");

  async function write(key: string, change: Change): Promise<void> {
    covered.assertHeld();
    const dating = { number: ++active.writes.count, knownExpiry: active.deadline.expiry, graceMs: 0 };
    await writeFenced(active, key, { ...change, ...dating });
  }

  return {
    async get<T>(key: string) {
      covered.assertHeld();
      return readFenced<T>(active, key);
    },
    set: async (key, value, options) => write(key, settingOf(value, readOptions(options, ["ttl"]).ttl)),
    del: (key) => write(key, DELETION),
  };
}
