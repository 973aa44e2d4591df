/** Values in the user's own keys, stored and parsed as `@upstash/redis` does by default. */
import { InvalidArgumentError } from "../core/errors.js";
import { describeName } from "../store/spec.js";
import { fitsBytes } from "../util/input.js";
import { isPlainObject, MOST_VALUE_BYTES } from "../util/values.js";

function refuseValue(problem: string): never {
  throw new InvalidArgumentError("value", `must be text or JSON of at most 1 MiB, but ${problem}.`);
}

/** What to call a part whose contents JSON would drop, if it is one. `part` is what any `toJSON` made of `original`. */
function lossIn(part: unknown, original: unknown): string | undefined {
  if (typeof part === "number") return Number.isFinite(part) ? undefined : String(part);
  if (["function", "symbol", "bigint"].includes(typeof part)) return `a ${typeof part}`;
  if (part === null) return original instanceof Date ? "an invalid Date" : undefined;
  if (typeof part !== "object" || Array.isArray(part)) return undefined;
  const kind = Object.prototype.toString.call(part).slice(8, -1);
  if (/^(String|Number|Boolean)$/.test(kind)) return undefined;
  const isPlain = kind === "Object" && isPlainObject(part);
  const hidesContents = kind === "Error" || Symbol.iterator in part || Object.keys(part).length === 0;
  return !isPlain && hidesContents ? `an instance of ${part.constructor?.name ?? kind}` : undefined;
}

function toJson(value: unknown): string | undefined {
  const paths = new Map<unknown, string>();
  function check(this: Record<string, unknown>, key: string, part: unknown): unknown {
    const loss = lossIn(part, this[key]);
    if (!loss && typeof part !== "object") return part;
    const owner = paths.get(this);
    const path = owner === undefined ? "value" : `${owner}${Array.isArray(this) ? `[${key}]` : `.${key}`}`;
    if (loss) refuseValue(`\`${path.slice(0, 200)}\` is ${loss}, which JSON cannot keep`);
    paths.set(part, path);
    return part;
  }
  try {
    return JSON.stringify(value, check);
  } catch (error) {
    if (error instanceof InvalidArgumentError) throw error;
    return refuseValue("it has a cycle, or is nested too deeply");
  }
}

export function toStored(value: unknown): string {
  const text = (typeof value === "string" ? value : toJson(value)) ?? refuseValue("it is undefined");
  return fitsBytes(text, MOST_VALUE_BYTES) ? text : refuseValue("it is larger");
}

/** Text that is not JSON stays text, and so does a number that parsing would change, such as "007" or "1e5". */
function parse(stored: string): unknown {
  const text = stored.replace(/^\uFEFF/, "");
  try {
    const value = JSON.parse(text);
    return typeof value === "number" && String(value) !== text ? stored : value;
  } catch {
    return stored;
  }
}

/** Whether parsing changes a whole number, such as a 64-bit id that another language wrote. */
function hasRoundedInteger(json: string): boolean {
  if (!/\d{16}/.test(json)) return false;
  const outsideText = json.replace(/\\./g, "").replace(/"[^"]*"/g, "");
  const integers = outsideText.match(/(?<![\d.])\d{16,}(?![\d.e])/gi) ?? [];
  return integers.some((digits) => String(Number(digits)) !== digits);
}

export function fromStored(key: string, stored: string): unknown {
  const value = parse(stored);
  if (typeof value !== "object" || !hasRoundedInteger(stored)) return value;
  throw new InvalidArgumentError(
    "key",
    `${describeName(key)} holds a number that is too large to be read exactly. Store it as text.`,
  );
}
