/** The one rule for every guard's key, and the names under which the HTTP guards store theirs. */
import { InvalidArgumentError } from "../core/errors.js";
import { idFor } from "../util/ids.js";
import { readText, refuse } from "../util/input.js";

/** Text, or a list of parts for keys that hold free text: `["search", text]`. */
export type GuardKey = string | readonly (string | number | bigint | boolean)[];

const MOST_KEY_BYTES = 1024;

// What a template string makes of a missing value. Unrelated calls would share such a key.
const MISSING_IN_KEY = [
  /\[object [^\]]*\]/,
  /(?<![\p{L}\d])undefined(?![\p{L}\d])/u,
  /(?<=^|[\s:/|])(null|NaN)(?=$|[\s:/|])/,
  /(?<=-)(null|NaN)(?=$|[:/|])/,
];
const MISSING_IN_SCOPE = [...MISSING_IN_KEY, /(?<=^|[\s:/|_-])null(?=$|[\s:/|_-])/];

function partAsText(argument: string, part: unknown): string {
  if (typeof part === "bigint") return `${part}n`;
  if (typeof part === "string" || typeof part === "boolean" || Number.isFinite(part))
    return JSON.stringify(part);
  return refuse(
    argument,
    "a list of strings, numbers and booleans",
    part,
    " That part is missing or has no text.",
  );
}

/** `["search", "a b"]` is `search:["a b"]`, so that a first part that is a word groups the key as it would text. */
function listAsText(argument: string, parts: readonly unknown[]): string {
  if (parts.length === 0) refuse(argument, "a list of at least one part", 0);
  const [first = "", ...rest] = Array.from(parts, (part) => partAsText(argument, part));
  return `${first.replace(/^"((?!true"|false")[a-z][\w.-]*)"$/i, "$1")}:[${rest.join(",")}]`;
}

function assertWhole(argument: string, text: string, patterns: RegExp[]): void {
  for (const pattern of patterns) {
    const [missing] = pattern.exec(text) ?? [];
    if (!missing) continue;
    throw new InvalidArgumentError(
      argument,
      `has "${missing.slice(0, 40)}" in it, as a template string makes of a missing value, so unrelated calls ` +
        'would share it. For free text, pass a list of parts, such as ["search", text].',
    );
  }
}

/** An id that is a whole number stands for its digits. Anything else is left for the key's own check. */
export const idAsKey = (id: unknown): unknown =>
  typeof id === "bigint" || Number.isSafeInteger(id) ? String(id) : id;

/** For calls that only look or clear, and so must reach whatever has been stored. */
export const readAnyKey = (key: unknown, argument = "key", mostBytes = MOST_KEY_BYTES): string =>
  readText(argument, Array.isArray(key) ? listAsText(argument, key) : key, 1, mostBytes);

/** A cached load may well be for empty text, such as a search for nothing. */
export function readCacheKey(key: unknown, argument = "key", mostBytes = MOST_KEY_BYTES): string {
  const text = readAnyKey(key, argument, mostBytes);
  if (typeof key === "string") assertWhole(argument, key, MISSING_IN_KEY);
  // A number past the safe range has been rounded, and could stand for several ids.
  const rounded =
    Array.isArray(key) && key.find((part) => Number.isInteger(part) && !Number.isSafeInteger(part));
  if (rounded)
    refuse(argument, "a list whose numbers are safe integers", rounded, " Pass it as text or a bigint.");
  return text;
}

export function readKey(key: unknown, argument = "key", mostBytes = MOST_KEY_BYTES): string {
  const text = readCacheKey(key, argument, mostBytes);
  // The first of several parts names the kind of work, and the others say which piece of it.
  if (!Array.isArray(key) || key.slice(key.length > 1 ? 1 : 0).some((part) => part !== "")) return text;
  throw new InvalidArgumentError(
    argument,
    'has only empty text for its id, as `id ?? ""` makes of a missing value, so unrelated calls would share it.',
  );
}

/** A refusal never quotes the scope, which is often a credential. */
export function readAnyScope(given: unknown): string {
  const scope = idAsKey(given);
  const parts: unknown[] = Array.isArray(scope) ? scope : [scope];
  const isBlank = parts.some((part) => typeof part === "string" && part.trim() === "");
  if (!isBlank && Array.isArray(scope)) return listAsText("scope", scope);
  if (!isBlank && typeof scope === "string") return scope;
  throw new InvalidArgumentError("scope", "gave no text or whole number, so the caller is unknown.");
}

/** Stricter than a key, since a shared scope would give one user another's response. */
export function readScope(scope: unknown): string {
  if (typeof scope === "string") assertWhole("scope", scope, MISSING_IN_SCOPE);
  return readAnyScope(scope);
}

export const readGuardName = (name: unknown): string =>
  readText("name", name, 1, 128).replace(/[%:]/g, encodeURIComponent);

export const webhookName = (guardName: string, id: string): string => `${guardName}:${id}`;

/** Hashed, since a scope is often a credential, and names show in events and keys. */
export const requestName = async (
  guardName: string | undefined,
  scope: string,
  key: string,
): Promise<string> => `idempotency:${await (guardName ? idFor(scope, key, guardName) : idFor(scope, key))}`;
