/** Where an inventory is stored, and how it is read. */
import type { Locks } from "../locks/create-locks.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { type SharedObject, sharedObject } from "./shared-object.js";

export interface StockLevels {
  /** The units that can be reserved now. Never negative. */
  available: number;
  reserved: number;
  /** Confirmed, and not refunded. */
  sold: number;
}

const NO_STOCK = -1;

export const inventoryRecord = (locks: Locks, name: string): SharedObject =>
  sharedObject(locks, name, {
    kind: "inventory",
    space: "inventory",
    suffixes: ["", "reservations", "cleared"],
  });

/** Judged by the caller's `stock`, or else by the stored one. */
export const readLevels = (
  record: SharedObject,
  asked = { stock: NO_STOCK, stamp: 0 },
): Promise<StockLevels & { stock: number }> =>
  record.read(scripts.inventoryPeek, asked, {
    levels(reply) {
      const [stored, reserved, sold] = [reply.integer(), reply.integer(), reply.integer()];
      const stock = asked.stock === NO_STOCK ? stored : asked.stock;
      return { stock, available: Math.max(0, stock - reserved - sold), reserved, sold };
    },
  });

/** For an operator, who knows only the name. It uses the last `stock` given, and is `undefined` if there is none. */
export async function inspectInventory(
  locks: Locks,
  name: string,
): Promise<(StockLevels & { stock: number }) | undefined> {
  const levels = await readLevels(inventoryRecord(locks, name));
  return levels.stock === NO_STOCK ? undefined : levels;
}
