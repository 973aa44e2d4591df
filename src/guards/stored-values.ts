/** What `once` and `singleFlight` keep of their work. Plain JSON is the payload, and anything richer is extra. */
import { parse, stringify } from "devalue";
import type { Redirect } from "../core/redirects.js";
import { fitsBytes } from "../util/input.js";
import { decodeValue, MOST_VALUE_BYTES, tryEncodeValue } from "../util/values.js";

/** Two lines of text, both empty for work that left no value. */
export interface Stored {
  payload: string;
  extra: string;
}

export const NOTHING: Stored = { payload: "", extra: "" };

type Kept<T> = { value: T } | { redirect: Redirect };

const REDUCERS = {
  Buffer: (value: unknown) => globalThis.Buffer?.isBuffer(value) && new Uint8Array(value),
  // A view would otherwise be stored with all of the memory behind it.
  View: (value: unknown) =>
    ArrayBuffer.isView(value) && value.byteLength < value.buffer.byteLength && (value as Uint8Array).slice(),
};
const REVIVERS = {
  Buffer: (bytes: Uint8Array) => globalThis.Buffer?.from(bytes) ?? bytes,
  View: (copy: unknown) => copy,
};

/** Gives `NOTHING` for what is too large, or would not come back as it is. */
export function keptAsExtra(kept: Kept<unknown>): Stored {
  try {
    const extra = stringify(kept, REDUCERS);
    return fitsBytes(extra, MOST_VALUE_BYTES) ? { payload: "", extra } : NOTHING;
  } catch {
    return NOTHING;
  }
}

export function storedValue(value: unknown): Stored {
  const payload = tryEncodeValue(value);
  return payload === undefined ? keptAsExtra({ value }) : { payload, extra: "" };
}

export function keptIn<T>({ payload, extra }: Stored): Kept<T> | undefined {
  if (extra) return parse(extra, REVIVERS);
  return payload ? { value: decodeValue<T>(payload) } : undefined;
}
