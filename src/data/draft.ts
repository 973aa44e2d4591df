import { stringToUint8Array } from "uint8array-extras";
import { InvalidArgumentError } from "../core/errors.js";
import { describeName } from "../store/spec.js";
import { readEntryTtl, readOptions } from "../util/input.js";
import { decodeData, encodeData } from "./values.js";

/** The limit on what a transaction reads, and separately on what it writes. Upstash takes 10 MB a request. */
export const MOST_TRANSACTION_BYTES = 2 * 1024 * 1024;

/** A key's value as the grant brought it. */
export interface Found {
  text: string | null;
  /** The value's size as Redis counts it. */
  bytes: number;
}

interface Entry {
  found: Found;
  wasRead?: boolean;
  /** A `ttlMs` of 0 is no expiry. */
  write?: Found & { ttlMs: number | "keep" };
}

const bytesOf = (text: string): number => stringToUint8Array(text).length;

const marked = (text: string | null): string => (text === null ? "-" : `=${text}`);

/** What a transaction has read, and means to write. */
export class Draft {
  readonly #entries: Map<string, Entry>;
  #writtenBytes = 0;

  constructor(found: Map<string, Found>) {
    this.#entries = new Map(Array.from(found, ([key, each]) => [key, { found: each }]));
  }

  get<T>(key: string): T | null {
    const entry = this.#entry(key);
    const { text, bytes } = entry.write ?? entry.found;
    // Bytes that are not UTF-8 have been replaced on the way here, so they would never match at the commit.
    if (text?.includes("\uFFFD") && bytesOf(text) !== bytes) {
      throw new InvalidArgumentError("key", `${describeName(key)} holds bytes that are not text.`);
    }
    entry.wasRead ||= !entry.write;
    return text === null ? null : (decodeData(key, text) as T);
  }

  set(key: string, value: unknown, options?: { ttl?: string | null | undefined }): void {
    const entry = this.#entry(key);
    const { ttl } = readOptions(options, ["ttl"]);
    const text = encodeData(value);
    const ttlMs = ttl === undefined ? (entry.write?.ttlMs ?? "keep") : readEntryTtl(ttl ?? undefined);
    this.#write(entry, { text, bytes: bytesOf(text), ttlMs });
  }

  del(key: string): void {
    this.#write(this.#entry(key), { text: null, bytes: 0, ttlMs: 0 });
  }

  /** The reads and writes, as the list that `lua/data/commit.lua` takes. */
  changes(): string[] {
    return [...this.#entries.values()].flatMap(({ found, wasRead, write }) => [
      wasRead ? marked(found.text) : "",
      write ? marked(write.text) : "",
      String(write?.ttlMs ?? 0),
    ]);
  }

  #write(entry: Entry, write: NonNullable<Entry["write"]>): void {
    const bytes = this.#writtenBytes + write.bytes - (entry.write?.bytes ?? 0);
    if (bytes > MOST_TRANSACTION_BYTES) {
      throw new InvalidArgumentError("value", "would take this transaction's writes past 2 MiB in all.");
    }
    [entry.write, this.#writtenBytes] = [write, bytes];
  }

  #entry(key: string): Entry {
    const entry = this.#entries.get(key);
    if (entry) return entry;
    throw new InvalidArgumentError(
      "key",
      `${describeName(String(key))} is not among this transaction's keys.`,
    );
  }
}
