import { stringToUint8Array } from "uint8array-extras";
import { InvalidArgumentError } from "../core/errors.js";
import { describeName } from "../store/spec.js";
import { readEntryTtl, readOptions } from "../util/input.js";
import { decodeData, decodeNumber, encodeData, sumOf } from "./values.js";

/** The limit on what a transaction reads, and separately on what it writes. Upstash takes 10 MB a request. */
export const MOST_TRANSACTION_BYTES = 2 * 1024 * 1024;

/** A key's value as the grant brought it, or as an earlier callback of the group left it. */
export interface Found {
  text: string | null;
  /** The value's size as Redis counts it. */
  bytes: number;
  writer?: Draft;
}

/** A `ttlMs` of 0 is no expiry. */
type Write = Found & { ttlMs: number | "keep" };

interface Entry {
  found: Found;
  wasRead?: boolean;
  write?: Write;
}

const bytesOf = (text: string): number => stringToUint8Array(text).length;

const marked = (text: string | null): string => (text === null ? "-" : `=${text}`);

/** What one callback has read, and means to write. */
export class Draft {
  writtenBytes = 0;
  readonly #entries: Map<string, Entry>;

  constructor(found: Map<string, Found>) {
    this.#entries = new Map(Array.from(found, ([key, each]) => [key, { found: each }]));
  }

  /** What the drafts read and write between them, as `lua/data/commit.lua` takes it. */
  static changesOf(keys: string[], drafts: Draft[]): string[] {
    return keys.flatMap((key) => {
      let [expected, last]: [string, Write | undefined] = ["", undefined];
      for (const draft of drafts) {
        const { found, wasRead, write } = draft.#entry(key);
        if (!last && wasRead) expected = marked(found.text);
        // A key that has expired since would be written with no expiry to keep, and so for good.
        else if (!last && write?.ttlMs === "keep" && found.text !== null) expected ||= "+";
        if (write) last = last && write.ttlMs === "keep" ? { ...write, ttlMs: last.ttlMs } : write;
      }
      return [expected, last ? marked(last.text) : "", String(last?.ttlMs ?? 0)];
    });
  }

  text(key: string): string | null {
    const entry = this.#entry(key);
    const { text, bytes } = entry.write ?? entry.found;
    // Bytes that are not UTF-8 have been replaced on the way here, so they would never match at the commit.
    if (text?.includes("\uFFFD") && bytesOf(text) !== bytes) {
      throw new InvalidArgumentError("key", `${describeName(key)} holds bytes that are not text.`);
    }
    entry.wasRead ||= !entry.write;
    return text;
  }

  get<T>(key: string): T | null {
    const text = this.text(key);
    return text === null ? null : (decodeData(key, text) as T);
  }

  number(key: string): number {
    return decodeNumber(key, this.text(key) ?? "0");
  }

  add(key: string, amount: number): number {
    const sum = sumOf(this.number(key), amount);
    this.set(key, sum);
    return sum;
  }

  set(key: string, value: unknown, options?: { ttl?: string | null | undefined }): void {
    const entry = this.#entry(key);
    const { ttl } = readOptions(options, ["ttl"]);
    const text = encodeData(value);
    const ttlMs = ttl === undefined ? (entry.write?.ttlMs ?? "keep") : readEntryTtl(ttl ?? undefined);
    this.#write(entry, { text, bytes: bytesOf(text), ttlMs, writer: this });
  }

  del(key: string): void {
    this.#write(this.#entry(key), { text: null, bytes: 0, ttlMs: 0, writer: this });
  }

  /** The values that the next callback starts from. */
  values(): Map<string, Found> {
    return new Map(Array.from(this.#entries, ([key, { found, write }]) => [key, write ?? found]));
  }

  /** The drafts whose writes this one has read. */
  sources(): Draft[] {
    return [...this.#entries.values()].flatMap(({ wasRead, found }) => (wasRead && found.writer) || []);
  }

  /** Whether it relies on what the key held before it. */
  reliesOn(key: string): boolean {
    const { wasRead, write } = this.#entry(key);
    return wasRead || write?.ttlMs === "keep";
  }

  #write(entry: Entry, write: Write): void {
    const bytes = this.writtenBytes + write.bytes - (entry.write?.bytes ?? 0);
    if (bytes > MOST_TRANSACTION_BYTES) {
      throw new InvalidArgumentError("value", "would take this transaction's writes past 2 MiB in all.");
    }
    [entry.write, this.writtenBytes] = [write, bytes];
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
