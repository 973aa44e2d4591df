import { InvalidArgumentError } from "../core/errors.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { readInteger, readOptions, refuse } from "../util/input.js";
import type { Cart, CartItem } from "./inventory-types.js";
import { type Line, MOST_UNITS, type Order, readersFor, reserve, send, sources } from "./orders.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

const MOST_ITEMS = 50;

function readItem(item: CartItem): Line {
  const { from, units = 1 } = readOptions(item, ["from", "units"]);
  const source = (from && sources.get(from)) ?? refuse("from", "what `inventory` returned", from);
  return { from: source, units: readInteger("units", units, 0, MOST_UNITS) };
}

function readItems(items: readonly CartItem[]): Order["lines"] {
  const expected = `a list of 1 to ${MOST_ITEMS} items`;
  if (!Array.isArray(items)) refuse("items", expected, items);
  if (items.length === 0 || items.length > MOST_ITEMS) refuse("items", expected, items.length);
  const lines = Array.from(items, readItem) as Order["lines"];
  if (lines.some(({ from }) => from.store !== lines[0].from.store))
    throw new InvalidArgumentError("items", "must all be inventories of one `createLocks` client.");
  if (new Set(lines.map(({ from }) => from.name)).size < lines.length)
    throw new InvalidArgumentError(
      "items",
      "has one inventory twice. List it once, with the sum of its units.",
    );
  return lines;
}

/**
 * Units of several inventories, which are reserved and sold all together or not at all, in one request.
 *
 * @example
 * const tickets = cart([{ from: adult, units: 2 }, { from: vip, units: 1 }]);
 * const { status } = await tickets.reserve(orderId, { owner: userId });
 */
export function cart(items: readonly CartItem[], ...surplus: []): Cart {
  refuseSurplus("cart", surplus);
  const lines = readItems(items);
  const readers = readersFor(lines.length);
  return strictCalls<Cart>({
    reserve: async (id, given) =>
      reserve({ lines, readers, id }, readOptions(given, ["owner", "ttl", "resize"])),
    confirm: async (id, given) =>
      send(scripts.inventoryConfirm, { lines, readers, id, owner: readOptions(given, ["owner"]).owner }),
    cancel: (id) => send(scripts.inventoryCancel, { lines, readers, id }),
    refund(id) {
      const noneKept = lines.map(({ from }) => ({ from, units: 0 })) as Order["lines"];
      return send(scripts.inventoryRefund, { lines: noneKept, readers: readersFor(0), id });
    },
  });
}
