/** Users' values as text that gives the same value back. */
import { InvalidArgumentError } from "../core/errors.js";
import { fitsBytes } from "./input.js";

export const MOST_VALUE_BYTES = 1024 * 1024;

function isJson(value: unknown): boolean {
  if (value === null || Array.isArray(value)) return true;
  if (typeof value !== "object")
    return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
  // Also true of a plain object from another realm.
  return Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

/** `this[key]` is the value before any `toJSON`, by which a Date would come back as a string. */
function onlyJson(this: Record<string, unknown>, key: string, value: unknown): unknown {
  const isLeftOut = this[key] === undefined && !Array.isArray(this);
  if (isLeftOut || (isJson(this[key]) && value === this[key])) return value;
  throw new TypeError("not JSON");
}

/** One line of JSON, or `"undefined"`. Gives nothing for a value that is too large or would not come back as it is. */
export function tryEncodeValue(value: unknown): string | undefined {
  try {
    const text = JSON.stringify(value, onlyJson) ?? "undefined";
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
