import { readCacheKey } from "../guards/keys.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { readDuration, readInteger, readOptions, readPeriod } from "../util/input.js";
import { merged } from "../util/merged.js";
import { ignore } from "../util/time.js";
import { inventoryRecord, readLevels } from "./inventory-record.js";
import type { Inventory, InventoryOptions, OrderState } from "./inventory-types.js";
import { MOST_UNITS, type Order, readersFor, reserve, send, sources } from "./orders.js";
import { digestOf } from "./shared-object.js";
import { stampsOf } from "./stamps.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

/** What `inventory-confirm.lua` takes for the units that are reserved. */
const AS_RESERVED = -1;

const readers = readersFor(0);

/** Payment providers retry a webhook for three days, and a retry must still find its id. */
function readRemember(remember: unknown): number {
  readPeriod("remember", remember);
  return readDuration("remember", remember, ["4d", "366d"]);
}

/**
 * Units that are reserved, then sold or given back. It needs no lock, and never sells more than it has.
 *
 * @example
 * const seats = inventory(locks, "gig:7", { stock: 200, perOwner: 2 });
 * const { status } = await seats.reserve(orderId, { units: 2, owner: userId });
 */
export function inventory(locks: Locks, name: string, given?: InventoryOptions, ...surplus: []): Inventory {
  refuseSurplus("inventory", surplus);
  const options = readOptions(given, ["stock", "perOwner", "remember"]);
  const stock = "stock" in options ? readInteger("stock", options.stock, 0) : 0;
  const perOwner = options.perOwner === undefined ? 0 : readInteger("perOwner", options.perOwner, 1);
  const rememberMs = options.remember === undefined ? 0 : readRemember(options.remember);
  const record = inventoryRecord(locks, name);
  const { store } = clientOf(locks);
  const stamps = stampsOf(store);
  const from = { name, store, record, stock, perOwner, rememberMs };
  const order = (id: unknown, units: number): Order => ({ lines: [{ from, units }], readers, id });

  const made = strictCalls<Inventory>({
    async reserve(id, given) {
      const terms = readOptions(given, ["units", "owner", "ttl", "resize"]);
      const { units = 1 } = terms;
      return reserve(order(id, readInteger("units", units, 1, MOST_UNITS)), terms);
    },
    async confirm(id, given) {
      const { units, owner } = readOptions(given, ["units", "owner"]);
      const sold = units === undefined ? AS_RESERVED : readInteger("units", units, 0, MOST_UNITS);
      return send(scripts.inventoryConfirm, merged(order(id, sold), { owner }));
    },
    cancel: (id) => send(scripts.inventoryCancel, order(id, 0)),
    async refund(id, given) {
      const { keep = 0 } = readOptions(given, ["keep"]);
      return send(scripts.inventoryRefund, order(id, readInteger("keep", keep, 0, MOST_UNITS)));
    },
    async add(id, units) {
      const added = readInteger("units", units, -MOST_UNITS, MOST_UNITS);
      return send(scripts.inventoryAdd, { ...order(id, added), idPrefix: "add" });
    },
    get: async (id) =>
      (await record.read(
        scripts.inventoryGet,
        { id: await digestOf("id", id, readCacheKey) },
        readers,
      )) as OrderState,
    async peek() {
      const { available, reserved, sold } = await readLevels(record, { stock, stamp: stamps.next() });
      return { available, reserved, sold };
    },
    async clear() {
      const run = record.beginChange();
      await stamps.send((stamped, all) => run(scripts.inventoryClear, stamped, all), { cleared: ignore });
    },
  });
  sources.set(made, from);
  return made;
}
