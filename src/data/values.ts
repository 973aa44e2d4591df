/** Values in the user's own keys, stored and parsed as `@upstash/redis` does by default. */
import { InvalidArgumentError } from "../core/errors.js";
import { describeName } from "../store/spec.js";
import { fitsBytes, refuse } from "../util/input.js";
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

const isSafe = (number: number): boolean => Math.abs(number) <= Number.MAX_SAFE_INTEGER;

/** Reads any decimal spelling, such as the "619.0" of Python or the "1.5e3" of a spreadsheet. */
export function decodeNumber(key: string, stored: string): number {
  const isDecimal = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i.test(stored.trim());
  if (isDecimal && isSafe(Number(stored))) return Number(stored);
  const held = isDecimal ? "a number past the safe integers" : "something other than a decimal number";
  throw new InvalidArgumentError("key", `${describeName(key)} holds ${held}.`);
}

function decimalPlacesOf(number: number): number {
  const [digits = "", exponent] = number.toExponential().split("e");
  return (digits.split(".")[1]?.length ?? 0) - Number(exponent);
}

/** The sum has no more decimal places than its parts, so 0.1 and 0.2 make 0.3. */
export function sumOf(value: number, amount: number): number {
  if (typeof amount !== "number" || !Number.isFinite(amount)) refuse("amount", "a finite number", amount);
  if (!isSafe(amount) || !isSafe(value + amount))
    throw new InvalidArgumentError("amount", "would take the value past the safe integers.");
  const places = Math.max(0, decimalPlacesOf(value), decimalPlacesOf(amount));
  return Number((value + amount).toFixed(Math.min(places, 100))) || 0;
}
