import parseDuration from "ms";
import { InvalidArgumentError } from "../core/errors.js";

/** Milliseconds, or text such as `"30s"`, `"5 min"` or `"30000"`. */
export type Duration = number | string;

type Range = readonly [least: string, most: string];

const toMs = (text: string): number => (text ? parseDuration(text as parseDuration.StringValue) : Number.NaN);

const parsedBounds = new Map<string, number>();

/** A range's ends are written in the source, so there are few, and each is parsed once. */
function boundMs(text: string): number {
  if (!parsedBounds.has(text)) parsedBounds.set(text, toMs(text));
  return parsedBounds.get(text) as number;
}

/** Objects show only their type, since they may hold credentials. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  return Object(value) === value ? `a value of type ${typeof value}` : String(value);
}

export function refuse(argument: string, expected: string, value: unknown, advice = ""): never {
  throw new InvalidArgumentError(argument, `must be ${expected}, but got ${shown(value)}.${advice}`);
}

export function readDuration(argument: string, value: unknown, [least, most]: Range): number {
  const ms = typeof value === "string" ? toMs(value.trim()) : value;
  const months = typeof value === "string" && /^\s*([\d.]+) *M\s*$/.exec(value)?.[1];
  if (months && boundMs(most) >= boundMs("30d")) {
    const readings = `minutes ("${months}min") or months ("${Number(months) * 30}d")`;
    throw new InvalidArgumentError(
      argument,
      `is ${shown(value)}, which could mean ${readings}. Write one of those.`,
    );
  }
  if (typeof ms === "number" && ms >= boundMs(least) && ms <= boundMs(most)) return Math.round(ms);
  const meantSeconds = typeof ms === "number" && Number(value) > 0 && ms < boundMs(least);
  const advice = meantSeconds ? ` A bare number is milliseconds: did you mean "${ms}s"?` : "";
  return refuse(argument, `a duration from ${least} to ${most}, such as "30s"`, value, advice);
}

/** A retention period must carry a unit: Redis and Workers KV take seconds in the same place. */
export function readPeriod(argument: string, value: unknown): number {
  const hasUnit = typeof value === "string" && /[a-z]\s*$/i.test(value);
  if (!hasUnit) refuse(argument, 'a duration with a unit, such as "60s" or "1d"', value);
  return readDuration(argument, value, ["1ms", "366d"]);
}

/** The life of a stored value, or 0 for no end. */
export const readEntryTtl = (ttl: unknown): number => (ttl === undefined ? 0 : readPeriod("ttl", ttl));

export function readInteger(
  argument: string,
  value: unknown,
  least: number,
  most = Number.MAX_SAFE_INTEGER,
): number {
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  if (typeof number === "number" && Number.isInteger(number) && number >= least && number <= most)
    return number;
  return refuse(argument, `a whole number from ${least} to ${most}`, value);
}

/** A UTF-16 unit takes from one to three bytes, so most text need not be encoded to tell. */
export const fitsBytes = (text: string, most: number): boolean =>
  text.length * 3 <= most || (text.length <= most && new TextEncoder().encode(text).length <= most);

export function readText(argument: string, value: unknown, least = 1, most = 1024): string {
  if (typeof value === "string" && value.length >= least && fitsBytes(value, most)) return value;
  return refuse(argument, `a string of ${least} to ${most} bytes`, value);
}

export const readFlag = (argument: string, value: unknown): boolean =>
  typeof value === "boolean" ? value : refuse(argument, "true or false", value);

export function readFunction<F>(argument: string, value: F): F {
  return typeof value === "function" ? value : refuse(argument, "a function", value);
}

export function readSignal(signal: AbortSignal | undefined): AbortSignal | undefined {
  if (signal === undefined || signal === null) return undefined;
  return typeof signal.throwIfAborted === "function" ? signal : refuse("signal", "an AbortSignal", signal);
}

/** A misspelt option would otherwise fall back to its default without a word. */
export function readOptions<T extends object>(
  options: T | undefined,
  known: readonly (keyof T)[],
): Partial<T> {
  if (options === undefined) return {};
  // A signal, a date or a map has no keys to refuse, and so would pass for no options.
  if ({}.toString.call(options) !== "[object Object]") refuse("options", "a plain object", options);
  const unknown = Object.keys(options).find((key) => !known.includes(key as keyof T));
  if (unknown === undefined) return options;
  throw new InvalidArgumentError(unknown, `is not an option here. The options are: ${known.join(", ")}.`);
}
