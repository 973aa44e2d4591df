/** Values in the user's own keys, stored and parsed as `@upstash/redis` does by default. */
import { InvalidArgumentError } from "../core/errors.js";
import { describeName } from "../store/spec.js";
import { fitsBytes } from "../util/input.js";
import { asJsonSeesIt, encodeValue, MOST_VALUE_BYTES } from "../util/values.js";

export function encodeData(value: unknown): string {
  if (typeof value === "string" && fitsBytes(value, MOST_VALUE_BYTES)) return value;
  return encodeValue(value, asJsonSeesIt);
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

export function decodeData(key: string, stored: string): unknown {
  const value = parse(stored);
  if (typeof value !== "object" || !hasRoundedInteger(stored)) return value;
  throw new InvalidArgumentError(
    "key",
    `${describeName(key)} holds a number that is too large to be read exactly. Store it as text.`,
  );
}
