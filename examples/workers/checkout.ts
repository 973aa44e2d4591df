/** Holds seats while their buyer pays. After a crash or an error, call it again with the same order. */
import type { Locks } from "edgelock";
import { inventory } from "edgelock/objects";

interface Order {
  id: string;
  buyer: string;
  units: number;
}

/** Your payment provider. An order is charged at most once, and is declined once it has been refunded. */
interface Payments {
  charge(order: Order): Promise<"paid" | "declined">;
  refund(order: Order): Promise<void>;
}

export async function checkout(locks: Locks, payments: Payments, order: Order): Promise<string> {
  const seats = inventory(locks, "gig:7", { stock: 200, perOwner: 2 });
  const held = await seats.reserve(order.id, { units: order.units, owner: order.buyer, ttl: "10min" });
  if (held.status !== "reserved") return held.status;

  // If this throws or never returns, the seats go back on sale in ten minutes.
  if ((await payments.charge(order)) === "declined") {
    await seats.cancel(order.id);
    return "declined";
  }

  const { status } = await seats.confirm(order.id);
  // The payment outlasted the reservation, so the seats may be someone else's by now.
  if (status === "expired") await payments.refund(order);
  return status;
}
