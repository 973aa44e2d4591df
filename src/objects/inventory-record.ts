/** Where an inventory is stored, and how it is read. */
import type { Locks } from "../locks/create-locks.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import type { StockLevels } from "./inventory-types.js";
import { type SharedObject, sharedObject } from "./shared-object.js";

export const SUFFIXES = ["", "reservations", "cleared"];
const NO_STOCK = -1;

export const inventoryRecord = (locks: Locks, name: string): SharedObject =>
  sharedObject(locks, name, { kind: "inventory", space: "inventory", suffixes: SUFFIXES });

/** Counts from the caller's `stock`, or else from the stored one. The answer's `stock` includes what was added. */
export const readLevels = (
  record: SharedObject,
  asked = { stock: NO_STOCK, stamp: 0 },
): Promise<StockLevels & { stock: number; isStored: boolean }> =>
  record.read(scripts.inventoryPeek, asked, {
    levels(reply) {
      const [stored, added] = [reply.integer(), reply.integer()];
      const [reserved, sold] = [reply.integer(), reply.integer()];
      const stock = (asked.stock === NO_STOCK ? stored : asked.stock) + added;
      const available = Math.max(0, stock - reserved - sold);
      return { stock, available, reserved, sold, isStored: stored !== NO_STOCK };
    },
  });

/** For an operator, who knows only the name. It uses the last `stock` given, and is `undefined` if there is none. */
export async function inspectInventory(
  locks: Locks,
  name: string,
): Promise<(StockLevels & { stock: number }) | undefined> {
  const { isStored, ...levels } = await readLevels(inventoryRecord(locks, name));
  return isStored ? levels : undefined;
}
