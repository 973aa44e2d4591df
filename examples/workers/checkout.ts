/** Holds a cart of tickets while its buyer pays. After a crash or an error, call it again with the same order. */
import type { Locks } from "edgelock";
import { cart, inventory } from "edgelock/objects";

interface Order {
  id: string;
  buyer: string;
  adult: number;
  vip: number;
}

/** Your payment provider. An order is charged at most once, and is refunded at most once. */
interface Payments {
  charge(order: Order): Promise<"paid" | "declined">;
  /** Whether the order has been charged, and not refunded. */
  isPaid(order: Order): Promise<boolean>;
  refund(order: Order): Promise<void>;
}

export async function checkout(locks: Locks, payments: Payments, order: Order): Promise<string> {
  const tickets = cart([
    { from: inventory(locks, "gig:7:adult", { stock: 200, perOwner: 4 }), units: order.adult },
    { from: inventory(locks, "gig:7:vip", { stock: 20 }), units: order.vip },
  ]);
  const { id, buyer: owner } = order;

  const held = await tickets.reserve(id, { owner, ttl: "10min" });
  if (held.status === "confirmed" || held.status === "mismatch") return held.status;

  if (held.status === "reserved") {
    // If this throws or never returns, the tickets go back on sale in ten minutes.
    if ((await payments.charge(order)) === "declined") {
      await tickets.cancel(id);
      return "declined";
    }
  } else if (!(await payments.isPaid(order))) {
    // An earlier try may have charged the buyer and then crashed. Here none did.
    return held.status;
  }

  // A payment that outlasted its hold still gets the tickets, if they are available.
  const { status } = await tickets.confirm(id, { owner });
  if (status === "confirmed") return status;

  // This comes first, so that no other try at the order can buy the tickets once the money has gone back.
  if (status !== "mismatch") await tickets.refund(id);
  await payments.refund(order);
  return "refunded";
}
