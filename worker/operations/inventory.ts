import { z } from "@hono/zod-openapi";
import type { Locks } from "../../src/index.js";
import { type Cart, cart, type Inventory, inventory } from "../../src/objects/index.js";
import { inspectInventory } from "../../src/objects/inventory-record.js";
import { nullAsAbsent } from "../nulls.js";
import { confirming, type Operation, operation } from "../operation.js";
import { Id, Named, wholeNumber } from "../schemas.js";

const Stocked = Named.extend({
  stock: wholeNumber(
    "The units on sale from the start, with those that have been sold. By default 0.",
  ).optional(),
  perOwner: wholeNumber("The most units that one `owner` may have.").optional(),
  remember: z
    .string()
    .describe('How long a finished id is kept: "4d" to "366d". By default for ever.')
    .optional(),
});
const Order = Stocked.extend({ id: Id });
const Item = Stocked.extend({ units: wholeNumber("By default 1.").optional() });
const CartOrder = z.strictObject({
  items: z.array(nullAsAbsent(Item, ["stock"])).describe("1 to 50 inventories."),
  id: Id,
});

const owner = Id.describe("Whose the units are. `perOwner` needs it.").optional();
const terms = {
  owner,
  ttl: z.string().describe('How long they are held, with a unit. By default at least "10min".').optional(),
  resize: z.boolean().describe("Lets a reservation change to these units.").optional(),
};

const Levels = z.object({ available: z.int(), reserved: z.int(), sold: z.int() });
const REFUSALS = ["sold-out", "over-limit", "mismatch", "refunded"] as const;

/** An answer with one of these statuses. Only a cart's has a list of units, and an `item`. */
const answer = (...statuses: [string, ...string[]]) =>
  z.object({ status: z.enum(statuses), units: z.int().optional(), remainingMs: z.int().optional() });
const cartAnswer = (...statuses: [string, ...string[]]) =>
  answer(...statuses).extend({
    units: z.array(z.int()).describe("A number for each item.").optional(),
    item: z.int().describe("The index, from 0, of the item that refused.").optional(),
  });

const open = (locks: Locks, { name, stock = 0, perOwner, remember }: z.output<typeof Stocked>): Inventory =>
  inventory(locks, name, { stock, perOwner, remember });
const openCart = (locks: Locks, items: z.output<typeof Item>[]): Cart =>
  cart(items.map((item) => ({ from: open(locks, item), units: item.units })));

/** Taken for absent, a `null` would put no stock on sale, or refund a whole sale. */
const neverNull = ["stock", "keep"];
const change: typeof operation = (spec) => operation({ ...spec, takesIdempotencyKey: true, neverNull });

export const inventoryOperations: Operation[] = [
  change({
    path: "/v1/inventory/reserve",
    summary: "Hold units for an id. A repeat takes nothing more, and renews the `ttl`",
    body: Order.extend({
      units: wholeNumber("By default 1. It gets all of them or none.").optional(),
      ...terms,
    }),
    reply: answer("reserved", "confirmed", ...REFUSALS),
    run: ({ id, units, owner, ttl, resize, ...from }, { locks }) =>
      open(locks, from).reserve(id, { units, owner, ttl, resize }),
  }),
  change({
    path: "/v1/inventory/confirm",
    summary: "Sell to an id, once",
    body: Order.extend({ units: wholeNumber("By default, those that are reserved.").optional(), owner }),
    reply: answer("confirmed", "expired", ...REFUSALS),
    run: ({ id, units, owner, ...from }, { locks }) => open(locks, from).confirm(id, { units, owner }),
  }),
  change({
    path: "/v1/inventory/cancel",
    summary: "End a reservation. It never undoes a sale",
    body: Order,
    reply: answer("cancelled", "confirmed", "refunded"),
    run: ({ id, ...from }, { locks }) => open(locks, from).cancel(id),
  }),
  change({
    path: "/v1/inventory/refund",
    summary: "Leave at most `keep` units sold to an id, even if its sale is still to come",
    body: Order.extend({ keep: wholeNumber("By default 0.").optional() }),
    reply: answer("refunded", "confirmed", "not-sold"),
    run: ({ id, keep, ...from }, { locks }) => open(locks, from).refund(id, { keep }),
  }),
  change({
    path: "/v1/inventory/add",
    summary: "Add units once for each id, and answer how many moved",
    body: Order.extend({ units: wholeNumber("A negative number takes back only available units.") }),
    reply: answer("added"),
    run: ({ id, units, ...from }, { locks }) => open(locks, from).add(id, units),
  }),
  operation({
    path: "/v1/inventory/get",
    summary: "Look up one id",
    body: Order,
    reply: answer("reserved", "confirmed", "refunded", "absent"),
    neverNull,
    run: ({ id, ...from }, { locks }) => open(locks, from).get(id),
  }),
  operation({
    path: "/v1/inventory/peek",
    summary: "Count the units that are available, reserved and sold",
    body: Stocked,
    reply: Levels,
    neverNull,
    run: (from, { locks }) => open(locks, from).peek(),
  }),
  operation({
    path: "/v1/inventory/inspect",
    summary:
      "The same, by the last `stock` that was given plus all that was added. An unused name gives `{}`",
    body: Named,
    reply: Levels.extend({ stock: z.int() }).partial(),
    run: async ({ name }, { locks }) => (await inspectInventory(locks, name)) ?? {},
  }),
  confirming("cleared", {
    takesIdempotencyKey: true,
    neverNull,
    path: "/v1/inventory/clear",
    summary: "Forget every sale, reservation and addition",
    body: Stocked,
    run: async (from, { locks }) => open(locks, from).clear(),
  }),
  change({
    path: "/v1/cart/reserve",
    summary: "Hold the units of every item, or of none",
    body: CartOrder.extend(terms),
    reply: cartAnswer("reserved", "confirmed", ...REFUSALS),
    run: ({ items, id, ...options }, { locks }) => openCart(locks, items).reserve(id, options),
  }),
  change({
    path: "/v1/cart/confirm",
    summary: "Sell the units of every item, or of none",
    body: CartOrder.extend({ owner }),
    reply: cartAnswer("confirmed", ...REFUSALS),
    run: ({ items, id, ...options }, { locks }) => openCart(locks, items).confirm(id, options),
  }),
  change({
    path: "/v1/cart/cancel",
    summary: "End a cart's reservations. It never undoes a sale",
    body: CartOrder,
    reply: cartAnswer("cancelled", "confirmed", "mismatch", "refunded"),
    run: ({ items, id }, { locks }) => openCart(locks, items).cancel(id),
  }),
  change({
    path: "/v1/cart/refund",
    summary: "Refund every item in full",
    body: CartOrder,
    reply: answer("refunded", "not-sold"),
    run: ({ items, id }, { locks }) => openCart(locks, items).refund(id),
  }),
];
