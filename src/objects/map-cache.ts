import type { Locks } from "../locks.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { type Duration, readEntryTtl, readOptions, readText } from "../util/input.js";
import { ignore } from "../util/time.js";
import { decodeValue, encodeValue } from "../util/values.js";
import { readPage, sharedObject } from "./shared-object.js";

export interface MapPage<T> {
  entries: { key: string; value: T }[];
  /** Pass it back for the next page. Absent on the last one; a page before that may be empty. */
  cursor?: string;
}

export interface MapCache<T> {
  get(key: string): Promise<T | undefined>;
  /** Without a `ttl`, the entry stays until it is deleted. */
  set(key: string, value: T, options?: { ttl?: Duration }): Promise<void>;
  /** `true` if there was such an entry. */
  delete(key: string): Promise<boolean>;
  size(): Promise<number>;
  /** An entry that exists throughout is on exactly one page. */
  entries(options?: { cursor?: string | null | undefined }): Promise<MapPage<T>>;
}

const fieldOf = (key: string): string => escapeText(readText("key", key));

/**
 * A map of JSON values whose entries expire one by one.
 *
 * @example
 * await mapCache<Cart>(locks, "carts").set(userId, cart, { ttl: "30min" });
 */
export function mapCache<T = unknown>(locks: Locks, name: string): MapCache<T> {
  const { read, change } = sharedObject(locks, name, {
    kind: "mapCache",
    space: "map",
    suffixes: ["", "expiries", "order"],
  });
  return {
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
        { set: ignore },
      );
    },
    delete: async (key) =>
      change(scripts.mapDelete, { field: fieldOf(key) }, { deleted: () => true, absent: () => false }),
    size: async () => read(scripts.mapSize, {}, { size: (reply) => reply.integer() }),
    async entries(options) {
      const cursor = readText("cursor", readOptions(options, ["cursor"]).cursor ?? "", 0, 8192);
      const { mark, items } = await read(scripts.mapEntries, { after: cursor }, { page: readPage<T> });
      return {
        entries: items.map(([field, value]) => ({ key: unescapeText(field), value })),
        ...(mark && { cursor: mark }),
      };
    },
  };
}
