/** The items of a `onceEach` batch. Of several items with one key, only the first runs. */
import type { Codec } from "../client/codec.js";
import { detailsOf, otherInputError } from "./input.js";
import { readKey } from "./keys.js";
import type { OnceEachResult } from "./once-types.js";
import { keptIn, toStored } from "./stored-values.js";

type Failed = Extract<OnceEachResult<never>, { status: "failed" }>;

export const failed = (error: unknown): Failed => ({ status: "failed", error });

export interface Item<K> {
  key: K;
  name: string;
  /** The digest of the item's `input`. */
  details: string;
}

/** One message with no id must not keep the rest of its batch from running. */
export async function itemOrFailure<K>(key: K, input: () => unknown): Promise<Item<K> | Failed> {
  try {
    return { key, name: readKey(key), details: await detailsOf(input()) };
  } catch (error) {
    return failed(error);
  }
}

/** Given the `result` of the first item with its key, an item is told what a second `once` would have been. */
export function resultFor<K, T>(
  item: Item<K>,
  first: Item<K>,
  result: OnceEachResult<T>,
  codec: Codec | undefined,
): OnceEachResult<T> {
  if (item.details && first.details && item.details !== first.details)
    return failed(otherInputError(item.name));
  if (item === first || result.status !== "ran") return result;
  const kept = keptIn<T>(toStored(result.value, codec), codec);
  return kept && "value" in kept ? { status: "replayed", value: kept.value } : { status: "done" };
}
