/** Users' values as text that gives the same value back. */
import { InvalidArgumentError } from "../core/errors.js";
import { fitsBytes } from "./input.js";

export const MOST_VALUE_BYTES = 1024 * 1024;

/** Also true of a plain object from another realm. */
export const isPlainObject = (value: object): boolean =>
  Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;

/** Counts what an encoder is about to write, and throws as soon as that is too much. */
export function sizeMeter(): (bytes: number) => void {
  let left = MOST_VALUE_BYTES;
  return (bytes) => {
    left -= bytes;
    if (left < 0) throw new TooLarge();
  };
}

export class TooLarge extends Error {}

/** Text in which JSON may escape something. Asking is quicker than `JSON.stringify`, for the short text of most values. */
const NEEDS_ESCAPES = /[^ !#-[\]-\ud7ff]/;

/** Unlike `JSON.stringify`, it keeps `-0`, calls no `toJSON`, and throws for what would come back changed. */
function toJson(value: unknown, count: (bytes: number) => void): string {
  count(typeof value === "string" ? value.length + 2 : 1);
  if (typeof value === "string") return NEEDS_ESCAPES.test(value) ? JSON.stringify(value) : `"${value}"`;
  if (Object.is(value, -0)) return "-0";
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return String(value);
  let text = "";
  if (Array.isArray(value)) {
    count(value.length);
    for (const item of value) text += `${text && ","}${toJson(item, count)}`;
    return `[${text}]`;
  }
  if (typeof value !== "object" || !isPlainObject(value)) throw new TypeError("not JSON");
  for (const key of Object.keys(value)) {
    const field = (value as Record<string, unknown>)[key];
    if (field !== undefined) text += `${text && ","}${toJson(key, count)}:${toJson(field, count)}`;
  }
  return `{${text}}`;
}

/** One line of JSON, or `"undefined"`. Gives nothing for a value that is too large or would not come back as it is. */
export function tryEncodeValue(value: unknown): string | undefined {
  try {
    const text = value === undefined ? "undefined" : toJson(value, sizeMeter());
    return fitsBytes(text, MOST_VALUE_BYTES) ? text : undefined;
  } catch {
    return undefined;
  }
}

export function encodeValue(value: unknown): string {
  const text = tryEncodeValue(value);
  if (text !== undefined) return text;
  throw new InvalidArgumentError(
    "value",
    "must be plain JSON of at most 1 MiB: no Date, Map, class instance, NaN or cycle.",
  );
}

export const decodeValue = <T>(text: string): T => (text === "undefined" ? undefined : JSON.parse(text)) as T;
