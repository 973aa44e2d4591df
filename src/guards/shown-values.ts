/** A guard's stored value, for readers that take only JSON: the HTTP API and the command line. */
import { uint8ArrayToBase64 } from "uint8array-extras";
import type { Codec } from "../client/codec.js";
import { sizeMeter, tryEncodeValue } from "../util/values.js";

export interface Shown {
  value?: unknown;
  valueForm?: "json" | "coded";
}

class CodedText {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Passes on a value's text, for a reader that lacks the codec that stored the value. */
export const AS_CODED_TEXT: Codec = { stringify: JSON.stringify, parse: (text) => new CodedText(text) };

/** What stands for a part that `JSON.stringify` would refuse, or whose contents it would drop. */
function standInFor(part: unknown): unknown {
  if (part instanceof Map || part instanceof Set) return [...part];
  if (typeof part === "bigint" || part instanceof RegExp || part instanceof URLSearchParams)
    return String(part);
  if (part instanceof ArrayBuffer) return uint8ArrayToBase64(new Uint8Array(part));
  if (!ArrayBuffer.isView(part)) return undefined;
  return uint8ArrayToBase64(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
}

function jsonFormOf(value: unknown): unknown {
  // A part that is stored once may be in the value any number of times.
  const count = sizeMeter();
  function replace(this: Record<string, unknown>, key: string, part: unknown): unknown {
    const shown = standInFor(this[key]) ?? part;
    count(1 + (Array.isArray(this) ? 0 : key.length) + (typeof shown === "string" ? shown.length : 0));
    return shown;
  }
  return JSON.parse(JSON.stringify(value, replace));
}

/** Gives nothing for a value that has no JSON form, as with a cycle, or whose form is over 1 MiB. */
export function shown(value: unknown): Shown | undefined {
  if (value instanceof CodedText) return { value: value.text, valueForm: "coded" };
  if (tryEncodeValue(value)) return { value };
  try {
    return { value: jsonFormOf(value), valueForm: "json" };
  } catch {
    return undefined;
  }
}
