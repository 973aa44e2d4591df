/** The markets: pairs of inventories that get the calls which the previous release lacks, and their count at the end. */
import type { Locks } from "../../src/index.js";
import { type Inventory, inventory } from "../../src/objects/index.js";
import type { Fact } from "./history.js";

export const MARKET = { stock: 12, remember: "4d" };
export const SIZES = [1, 2, 3];
/** By the id of each top-up, which is for the first inventory. A negative one takes units back. */
export const TOP_UPS = [3, 2, 4, -2, -3];
/** Half of the ids are carts over both inventories, and the others buy from the first alone. */
export const BUYERS = Array.from({ length: 20 }, (_, id) => ({ id, items: 1 + (id % 2) }));

/** An order's size fixes its units of each item, so a cart that was changed in part has no size. */
export const unitsOf = (size: number, item: number): number => size * (item + 1);

export const stallsOf = (locks: Locks, key: string): [Inventory, Inventory] => [
  inventory(locks, `${key}/first`, MARKET),
  inventory(locks, `${key}/second`, MARKET),
];

/** For when every reservation has run out. The inventories are then cleared. */
export async function countMarket(locks: Locks, key: string): Promise<Fact> {
  const stalls = stallsOf(locks, key);
  const levels = await Promise.all(stalls.map((stall) => stall.peek()));
  const orders = await Promise.all(
    BUYERS.map(({ id, items }) => Promise.all(stalls.slice(0, items).map((stall) => stall.get(id)))),
  );
  // A top-up counts once for its id, so this tells what each had moved.
  const added = await Promise.all(TOP_UPS.map(async (_, id) => (await stalls[0].add(id, 0)).units));
  await Promise.all(stalls.map((stall) => stall.clear()));
  return { type: "market count", key, levels, orders, added };
}
