/** The option `input`, which tells a retry from other work under the same `once` key. */
import { InvalidArgumentError } from "../core/errors.js";
import { describeName } from "../store/spec.js";
import { idFor } from "../util/ids.js";
import { asJsonSeesIt, encodeValue, isPlainObject, type PartKey } from "../util/values.js";

function withSortedKeys(given: unknown, key: PartKey): unknown {
  const part = asJsonSeesIt(given, key);
  if (typeof part !== "object" || part === null || !isPlainObject(part)) return part;
  return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The digest to store as a result's `details`, or "" for no input. Stored digests depend on this spelling. */
export function detailsOf(input: unknown): Promise<string> | "" {
  try {
    return input === undefined ? "" : idFor(encodeValue(input, withSortedKeys));
  } catch (error) {
    const problem = (error as InvalidArgumentError).message
      .replace("`value` ", "")
      .replace("`value", "`input");
    throw new InvalidArgumentError("input", problem);
  }
}

export const otherInputError = (name: string): InvalidArgumentError =>
  new InvalidArgumentError(
    "input",
    `differs from that of an earlier call with the key ${describeName(name)}. Give other work a key of its own.`,
  );
