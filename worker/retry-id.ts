import { InvalidArgumentError } from "../src/core/errors.js";
import { sha256 } from "../src/util/ids.js";

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const withSortedKeys = (value: object): object =>
  Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));

/**
 * The id that a call shares with its retries, in whatever order they spell their keys. The body's own fields
 * stay in the schema's order, where validation put them. The hashed text must never change, or a retry across a
 * deploy would be applied twice. That rules out `canonicalJson`, whose text is different.
 */
export async function retryIdFor(path: string, key: string, body: unknown): Promise<string> {
  const inOrder = (_: string, part: unknown): unknown =>
    part !== body && isObject(part) ? withSortedKeys(part) : part;
  let call: string;
  try {
    call = JSON.stringify([path, key, body], inOrder);
  } catch {
    // Parsed JSON can fail here only by overflowing the stack.
    throw new InvalidArgumentError("value", "is nested too deeply.");
  }
  return (await sha256(call)).slice(0, 32);
}
