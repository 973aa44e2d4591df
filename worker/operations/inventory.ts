import { z } from "@hono/zod-openapi";
import { inventory } from "../../src/objects/index.js";
import { inspectInventory } from "../../src/objects/inventory-record.js";
import { confirming, type Operation, operation } from "../operation.js";
import { duration, Id, Named, wholeNumber } from "../schemas.js";

const Stocked = Named.extend({
  stock: wholeNumber("The total that was ever on sale, with what has been sold."),
  perOwner: wholeNumber("The most units that one `owner` may have.").optional(),
});
const Reservation = Stocked.extend({ id: Id });

const Levels = z.object({ available: z.int(), reserved: z.int(), sold: z.int() });
const Confirmed = z.object({ status: z.literal("confirmed"), units: z.int() });

export const inventoryOperations: Operation[] = [
  operation({
    path: "/v1/inventory/reserve",
    summary: "Hold units for an id. A repeat takes nothing more, and renews the `ttl`",
    body: Reservation.extend({
      units: wholeNumber("By default 1. It gets all of them or none.").optional(),
      owner: Id.describe("Whose they are. `perOwner` needs it.").optional(),
      ttl: duration("How long they are held, by default 10 min.").optional(),
    }),
    reply: z.union([
      z.object({ status: z.literal("reserved"), units: z.int(), remainingMs: z.int() }),
      Confirmed,
      z.object({ status: z.enum(["sold-out", "over-limit", "mismatch", "refunded"]) }),
    ]),
    takesIdempotencyKey: true,
    run: ({ name, stock, perOwner, id, ...options }, { locks }) =>
      inventory(locks, name, { stock, perOwner }).reserve(id, options),
  }),
  operation({
    path: "/v1/inventory/confirm",
    summary: "Turn a reservation into a sale",
    body: Reservation,
    reply: z.union([Confirmed, z.object({ status: z.enum(["expired", "refunded"]) })]),
    takesIdempotencyKey: true,
    run: ({ name, id, ...options }, { locks }) => inventory(locks, name, options).confirm(id),
  }),
  operation({
    path: "/v1/inventory/cancel",
    summary: "End a reservation. It never undoes a sale",
    body: Reservation,
    reply: z.union([Confirmed, z.object({ status: z.enum(["cancelled", "refunded"]) })]),
    takesIdempotencyKey: true,
    run: ({ name, id, ...options }, { locks }) => inventory(locks, name, options).cancel(id),
  }),
  operation({
    path: "/v1/inventory/refund",
    summary: "Put a sale's units back, once",
    body: Reservation,
    reply: z.object({ status: z.enum(["refunded", "not-sold"]) }),
    takesIdempotencyKey: true,
    run: ({ name, id, ...options }, { locks }) => inventory(locks, name, options).refund(id),
  }),
  operation({
    path: "/v1/inventory/peek",
    summary: "Count the units that are available, reserved and sold",
    body: Stocked,
    reply: Levels,
    run: ({ name, ...options }, { locks }) => inventory(locks, name, options).peek(),
  }),
  operation({
    path: "/v1/inventory/inspect",
    summary: "The same, by the last `stock` that was given. The reply is empty if none was",
    body: Named,
    reply: Levels.extend({ stock: z.int() }).partial(),
    run: async ({ name }, { locks }) => (await inspectInventory(locks, name)) ?? {},
  }),
  confirming("cleared", {
    path: "/v1/inventory/clear",
    summary: "Forget every sale and reservation",
    body: Stocked,
    takesIdempotencyKey: true,
    run: async ({ name, ...options }, { locks }) => inventory(locks, name, options).clear(),
  }),
];
