"use server";

import { redirect } from "next/navigation";
import { locks, redis } from "../lib/locks";
import { requireUser } from "../lib/session";

/** However often the form is submitted, the order is charged once, and each submit lands on its receipt. */
export async function pay(form: FormData): Promise<void> {
  // Outside `once`, which would record a redirect to the login page as finished work.
  const user = await requireUser();
  const order = form.get("order");
  if (typeof order !== "string" || !order) throw new Error("The form names no order.");

  await locks.once(
    ["pay", user, order],
    async () => {
      await redis.rpush(`charges:${user}`, order);
      redirect(`/orders/${encodeURIComponent(order)}`);
    },
    // A double click waits for the first submit, and then gets its redirect.
    { wait: "10s" },
  );
  throw new Error("The payment is still under way.");
}
