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

/** A part's field name, or its index in an array. */
export type PartKey = string | number;

/** Gives what to write in place of one part of a value. */
type Convert = (part: unknown, key: PartKey) => unknown;

/** What `JSON.stringify` would see in a part. A part whose contents it would drop is left for the encoder to refuse. */
export function asJsonSeesIt(given: unknown, key: PartKey): unknown {
  const { toJSON } = Object(given);
  const part = typeof toJSON === "function" ? toJSON.call(given, String(key)) : given;
  if (part === null && given instanceof Date) return given;
  if (part === undefined && typeof key === "number") return null;
  if (part === 0) return 0; // Also for -0.
  if (typeof part !== "object" || part === null || isPlainObject(part)) return part;
  const kind = Object.prototype.toString.call(part).slice(8, -1);
  if (/^(String|Number|Boolean)$/.test(kind)) return asJsonSeesIt(part.valueOf(), key);
  const hasOnlyFields = kind !== "Error" && !(Symbol.iterator in part) && Object.keys(part).length > 0;
  return hasOnlyFields ? { ...part } : part;
}

function refuseValue(problem: string): never {
  throw new InvalidArgumentError("value", `must be plain JSON of at most 1 MiB, but ${problem}.`);
}

function refusePart(part: unknown, path: PartKey[]): never {
  const steps = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
  let kind = typeof part === "number" || part === undefined ? String(part) : `a ${typeof part}`;
  if (typeof part === "object") kind = `an instance of ${part?.constructor?.name}`;
  return refuseValue(`\`value${steps.slice(0, 200)}\` is ${kind}, which JSON cannot keep`);
}

/** Unlike `JSON.stringify`, it keeps `-0`, calls no `toJSON`, and refuses a part that would come back changed. */
function toJson(value: unknown, convert: Convert): string {
  const count = sizeMeter();
  const path: PartKey[] = [];

  function write(part: unknown, depth: number): string {
    count(typeof part === "string" ? part.length + 2 : 1);
    if (typeof part === "string") return NEEDS_ESCAPES.test(part) ? JSON.stringify(part) : `"${part}"`;
    if (Object.is(part, -0)) return "-0";
    if (part === null || typeof part === "boolean" || Number.isFinite(part)) return String(part);
    let text = "";
    if (Array.isArray(part)) {
      count(part.length);
      for (let index = 0; index < part.length; index++) {
        path[depth] = index;
        text += `${text && ","}${write(convert(part[index], index), depth + 1)}`;
      }
      return `[${text}]`;
    }
    if (typeof part !== "object" || !isPlainObject(part)) refusePart(part, path.slice(0, depth));
    for (const key of Object.keys(part)) {
      path[depth] = key;
      const field = convert((part as Record<string, unknown>)[key], key);
      if (field !== undefined) text += `${text && ","}${write(key, depth)}:${write(field, depth + 1)}`;
    }
    return `{${text}}`;
  }
  return write(convert(value, ""), 0);
}

/** One line of JSON. With no `convert`, the value comes back exactly, and `undefined` is written as that word. */
export function encodeValue(value: unknown, convert?: Convert): string {
  if (value === undefined && !convert) return "undefined";
  try {
    const text = toJson(value, convert ?? ((part) => part));
    if (fitsBytes(text, MOST_VALUE_BYTES)) return text;
  } catch (error) {
    if (error instanceof InvalidArgumentError) throw error;
  }
  return refuseValue("it is larger, has a cycle, or is nested too deeply");
}

/** Gives nothing for a value that `encodeValue` refuses. */
export function tryEncodeValue(value: unknown): string | undefined {
  try {
    return encodeValue(value);
  } catch {
    return undefined;
  }
}

export const decodeValue = <T>(text: string): T => (text === "undefined" ? undefined : JSON.parse(text)) as T;
