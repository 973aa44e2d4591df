/** Many libraries refuse a signature by returning something truthy, which must not pass for an event. */
import { isControlFlow } from "../core/platform.js";

/** Shopify's library, among others, refuses with one of these set to `false`. */
const VERDICT_FIELDS = ["valid", "isValid", "verified"];
/** A class may have these on its prototype, where `Object.keys` does not see them. */
const GETTERS = ["error", "errors", "ok", "success"];
const MOST_VERDICT_FIELDS = 5;
/** Such as "INVALID" or "Bad signature.", and unlike most ids and bodies. */
const WORDS = /^[\p{L}\s_.,:!'-]{1,200}$/u;

/** Describes a result that is a refusal whatever was delivered. */
export function plainVerdictIn(result: unknown): string | undefined {
  if (typeof result === "string" && WORDS.test(result)) return "a bare word";
  const field = VERDICT_FIELDS.find((name) => Object(result)[name] === false);
  return field && `an object whose \`${field}\` is false`;
}

function saysNo(name: PropertyKey, value: unknown): boolean {
  if (value === false || value instanceof Error) return true;
  // As in `{ event: library.check(body) }`, where the library gives nothing for a forgery.
  if (name === "event") return value == null;
  return name === "errors" ? Object(value).length > 0 : name === "error" && Boolean(value);
}

/** Describes a result that has the shape of a refusal, as a small event such as `{ id, paid: false }` has too. */
export function likelyVerdictIn(result: unknown): string | undefined {
  if (typeof result !== "object" || result === null || ArrayBuffer.isView(result)) return undefined;
  const names = Object.keys(result);
  if (names.length > MOST_VERDICT_FIELDS) return undefined;
  const name = [...names, ...GETTERS].find((each) => saysNo(each, Reflect.get(result, each)));
  return name === undefined ? undefined : `an object whose \`${name.slice(0, 40)}\` says no`;
}

function parsed(rawBody: string): unknown {
  try {
    return JSON.parse(rawBody.replace(/^\uFEFF/, ""));
  } catch {
    return Object.fromEntries(new URLSearchParams(rawBody));
  }
}

/** Whether each field of `result`, at every depth, is in the body with the same value. */
export function isTakenFrom(rawBody: string, result: unknown): boolean {
  const pairs: [unknown, unknown][] = [[result, parsed(rawBody)]];
  for (const [own, sent] of pairs) {
    if (own === sent) continue;
    if (Object(own) !== own || Object(sent) !== sent) return false;
    // An `Error`, or a class with a getter, says more than its fields do.
    if (!/^\[object (Object|Array)\]$/.test(Object.prototype.toString.call(own))) return false;
    for (const name of new Set([...Object.keys(Object(own)), ...GETTERS])) {
      if (Object(own)[name] !== undefined) pairs.push([Object(own)[name], Object(sent)[name]]);
    }
  }
  return true;
}

/**
 * Gives what `key` makes of the event alone, or nothing if it needs more. A forger can send a body that copies a
 * library's refusal, but a refusal has no id, so that would have to come from somewhere else.
 */
export async function keyFromEventAlone<Event, Others extends unknown[], Key>(
  key: (event: Event, ...others: Others) => Key,
  event: Event,
  others: Others,
): Promise<{ given: Awaited<Key> } | undefined> {
  let hasReadEvent = false;
  let hasReadOthers = false;
  const watched = new Proxy(event as Event & object, {
    get(target, name) {
      const value = Reflect.get(target, name);
      hasReadEvent ||= Object.hasOwn(target, name) && !saysNo(name, value);
      return value;
    },
  });
  function forbid(): never {
    hasReadOthers = true;
    throw new TypeError("Only the event may be read.");
  }
  const withheld = new Proxy({}, { get: forbid, has: forbid, ownKeys: forbid, getPrototypeOf: forbid });
  try {
    const given = await key(watched, ...(others.map(() => withheld) as Others));
    return hasReadEvent && !hasReadOthers ? { given } : undefined;
  } catch (thrown) {
    if (isControlFlow(thrown)) throw thrown;
    return undefined;
  }
}
