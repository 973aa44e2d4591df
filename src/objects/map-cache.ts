import { InvalidArgumentError } from "../core/errors.js";
import type { Locks } from "../locks/create-locks.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { readEntryTtl, readOptions, readText } from "../util/input.js";
import { ignore } from "../util/time.js";
import { decodeValue, encodeValue } from "../util/values.js";
import { readPage, sharedObject } from "./shared-object.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

export interface MapPage<T> {
  entries: { key: string; value: T }[];
  /** Pass it back for the next page. Absent on the last one. */
  cursor?: string | undefined;
}

export interface MapCache<T> {
  get(key: string): Promise<T | undefined>;
  /** Without a `ttl`, such as `"1h"`, the entry stays until it is deleted. A map holds up to 75 MB. */
  set(key: string, value: T, options?: { ttl?: string | undefined }): Promise<void>;
  /** `true` if there was such an entry. */
  delete(key: string): Promise<boolean>;
  size(): Promise<number>;
  /** An entry that exists throughout is on exactly one page. */
  entries(options?: { cursor?: string | null | undefined }): Promise<MapPage<T>>;
}

// Each request clears out 5,000 expired entries, and a free Worker has 50 subrequests.
const MOST_REQUESTS_A_PAGE = 25;

function full(): never {
  throw new InvalidArgumentError(
    "value",
    "does not fit: a map holds up to 75 MB. Delete entries, give them a `ttl`, or spread them over several maps.",
  );
}

const fieldOf = (key: string): string => escapeText(readText("key", key));

/**
 * A map of JSON values whose entries expire one by one.
 *
 * @example
 * await mapCache<Cart>(locks, "carts").set(userId, cart, { ttl: "30min" });
 */
export function mapCache<T = unknown>(locks: Locks, name: string, ...surplus: []): MapCache<T> {
  refuseSurplus("mapCache", surplus);
  const { read, change } = sharedObject(locks, name, {
    kind: "mapCache",
    space: "map",
    suffixes: ["", "expiries", "order"],
  });
  return strictCalls<MapCache<T>>({
    get: async (key) =>
      read(
        scripts.mapGet,
        { field: fieldOf(key) },
        {
          value: (reply) => decodeValue<T | undefined>(reply.text()),
          absent: () => undefined,
        },
      ),
    async set(key, value, options) {
      const ttlMs = readEntryTtl(readOptions(options, ["ttl"]).ttl);
      await change(
        scripts.mapSet,
        { field: fieldOf(key), ttlMs, value: encodeValue(value) },
        { set: ignore, full },
      );
    },
    delete: async (key) =>
      change(scripts.mapDelete, { field: fieldOf(key) }, { deleted: () => true, absent: () => false }),
    size: async () => read(scripts.mapSize, {}, { size: (reply) => reply.integer() }),
    async entries(options) {
      let after = readText("cursor", readOptions(options, ["cursor"]).cursor ?? "", 0, 8192);
      for (let requests = 1; ; requests++) {
        const { mark, items } = await read(scripts.mapEntries, { after }, { page: readPage<T> });
        if (items.length > 0 || !mark || requests === MOST_REQUESTS_A_PAGE) {
          const entries = items.map(([field, value]) => ({ key: unescapeText(field), value }));
          return { entries, ...(mark && { cursor: mark }) };
        }
        after = mark;
      }
    },
  });
}
