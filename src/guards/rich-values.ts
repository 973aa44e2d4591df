/** Values that are more than JSON, such as dates, maps and bytes, in the format of the `devalue` package. */
import { parse, stringify } from "devalue";
import { fitsBytes } from "../util/input.js";
import { isPlainObject, MOST_VALUE_BYTES, sizeMeter, TooLarge } from "../util/values.js";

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

/** As in JSON, an object's symbol keys and hidden properties are left out. */
function shapeOf(value: object) {
  if (!isPlainObject(value)) return { kind: "not-plain" } as const;
  return { kind: Object.getPrototypeOf(value) ? "plain" : "null-proto", keys: Object.keys(value) } as const;
}

/** The kinds that `devalue` keeps as they are, though they or their subclasses may have a `toJSON`. */
const KEPT_KINDS = /^\[object (Date|URL\w*|RegExp|Map|Set|\w*Array|Temporal\.\w+)\]$/;

/** An instance that would be refused is stored as its `toJSON`. An error is not, since that may hold credentials. */
function asStored(part: unknown): unknown {
  const { toJSON } = Object(part);
  if (typeof toJSON !== "function" || typeof part !== "object" || isPlainObject(part as object)) return part;
  const kind = Object.prototype.toString.call(part);
  return part instanceof Error || kind === "[object Error]" || KEPT_KINDS.test(kind)
    ? part
    : toJSON.call(part);
}

const OPERATIONS = {
  shapeOf,
  get: (value: Record<PropertyKey, unknown>, key: PropertyKey) => asStored(value[key]),
  valuesOf: (set: Set<unknown>) => Array.from(set, asStored),
  entriesOf: (map: Map<unknown, unknown>) => Array.from(map, (entry) => entry.map(asStored) as typeof entry),
};

/** The least that one part of a value adds to the text, without the parts inside it. */
function leastBytesOf(part: unknown): number {
  if (typeof part === "string" || Array.isArray(part)) return part.length;
  if (part instanceof Map || part instanceof Set) return part.size;
  if (part instanceof ArrayBuffer) return part.byteLength;
  // The bytes of a view are counted with its buffer, unless there are too many to be worth copying.
  if (ArrayBuffer.isView(part)) return part.byteLength > MOST_VALUE_BYTES ? part.byteLength : 1;
  return typeof part === "object" && part ? Object.keys(part).join(":0,").length : 1;
}

/** Throws `TooLarge`, or a `DevalueError` with the path of what cannot be stored. */
export function encodeRich(value: unknown): string {
  const count = sizeMeter();
  // A reducer is shown every part once. This one takes none of them.
  const reducers = { Size: (part: unknown) => count(leastBytesOf(part)), ...REDUCERS };
  const text = stringify(value, reducers, { operations: OPERATIONS });
  if (!fitsBytes(text, MOST_VALUE_BYTES)) throw new TooLarge();
  return text;
}

export const decodeRich = <T>(text: string): T => parse(text, REVIVERS);
