import { InvalidArgumentError } from "../core/errors.js";
import type { Locks } from "../locks/create-locks.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { readInteger, readOptions, readText, refuse } from "../util/input.js";
import { positionsOf, shapeFor } from "./bloom-bits.js";
import { type SharedObject, sharedObject } from "./shared-object.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

export interface BloomFilterOptions {
  /** How many items the filter is to hold. With more, false positives become more common. */
  capacity: number | string;
  /** How often `has` says `true` of an item that was never added, once the filter is full, such as 0.03. */
  errorRate: number | string;
}

/** A whole number is the same item as its digits. */
export type BloomItem = string | number;

export interface BloomFilter {
  /** `true` if the item was certainly new. */
  add(item: BloomItem): Promise<boolean>;
  add(items: readonly BloomItem[]): Promise<boolean[]>;
  /** `false` if the item was certainly never added. */
  has(item: BloomItem): Promise<boolean>;
  has(items: readonly BloomItem[]): Promise<boolean[]>;
}

const MOST_ITEMS = 10_000;
const MOST_BITS = 2 ** 29;

function readErrorRate(given: unknown): number {
  const rate = typeof given === "string" ? Number(given) : given;
  if (typeof rate === "number" && rate >= 1e-9 && rate < 1) return rate;
  return refuse("errorRate", "a fraction from 1e-9 to below 1, such as 0.03 for 3%", given);
}

function readItems(given: BloomItem | readonly BloomItem[]): string[] {
  const items: unknown[] = Array.isArray(given) ? given : [given];
  if (items.length > MOST_ITEMS) refuse("items", `a list of at most ${MOST_ITEMS}`, items.length);
  return Array.from(items, (item) =>
    readText("item", Number.isSafeInteger(item) ? String(item) : item, 0, 65_536),
  );
}

/**
 * A set that can say "certainly not there" in a few bits an item.
 *
 * @example
 * const known = bloomFilter(locks, "product-ids", { capacity: 100_000, errorRate: 0.03 });
 */
export function bloomFilter(
  locks: Locks,
  name: string,
  given: BloomFilterOptions,
  ...surplus: []
): BloomFilter {
  refuseSurplus("bloomFilter", surplus);
  const options = readOptions(given, ["capacity", "errorRate"]);
  const capacity = readInteger("capacity", options.capacity, 1);
  const errorRate = readErrorRate(options.errorRate);
  const shape = shapeFor(capacity, errorRate);
  if (shape.bits > MOST_BITS)
    refuse("capacity", "small enough for a filter of 64 MiB at this `errorRate`", capacity);
  const filter = sharedObject(locks, name, {
    kind: "bloomFilter",
    space: "bloom",
    suffixes: ["", "settings"],
  });

  function otherSettings(reply: Reply): never {
    const [, storedCapacity, storedRate] = reply.text().split(" ");
    throw new InvalidArgumentError(
      storedCapacity === String(capacity) ? "errorRate" : "capacity",
      `must agree with the stored filter, which has capacity ${storedCapacity} and errorRate ${storedRate}.`,
    );
  }

  /** Answers `ifPresent` for each item whose bits were all set, in the form that the items came in. */
  async function visit(
    run: SharedObject["read"],
    script: typeof scripts.bloomAdd,
    asked: BloomItem | readonly BloomItem[],
    ifPresent: boolean,
  ): Promise<unknown> {
    const items = readItems(asked);
    const positions = await Promise.all(items.map((item) => positionsOf(item, shape)));
    const args = { settings: `v1 ${capacity} ${errorRate}`, positions: positions.flat().join(" ") };
    const bits = await run(script, args, {
      bits: (reply) => reply.text(),
      "other-settings": otherSettings,
    });
    const allSet = "1".repeat(shape.hashes);
    const answers = items.map((_, index) => bits.startsWith(allSet, index * shape.hashes) === ifPresent);
    return Array.isArray(asked) ? answers : answers[0];
  }

  return strictCalls({
    add: (items: BloomItem) => visit(filter.change, scripts.bloomAdd, items, false),
    has: (items: BloomItem) => visit(filter.read, scripts.bloomHas, items, true),
  }) as BloomFilter;
}
