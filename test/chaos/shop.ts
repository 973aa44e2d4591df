/** The inventories: the order that each id stands for, and the count of their stock at the end. */
import type { Locks } from "../../src/index.js";
import { inventory } from "../../src/objects/index.js";
import type { Fact } from "./history.js";

/** Between them, the orders want more than there is, and each owner's want more than one may have. */
export const SHOP = { stock: 16, perOwner: 4 };
export const ORDERS = Array.from({ length: 24 }, (_, id) => ({ id, units: 1 + (id % 3), owner: id % 8 }));

/** For when every reservation has run out. An inventory never expires, so it is then cleared. */
export async function takeStock(locks: Locks, key: string): Promise<Fact> {
  const shop = inventory(locks, key, SHOP);
  const levels = await shop.peek();
  // It never undoes a sale, and so tells what became of each order.
  const statuses = await Promise.all(ORDERS.map(async ({ id }) => (await shop.cancel(id)).status));
  await shop.clear();
  return { type: "stocktaking", key, ...levels, statuses };
}
