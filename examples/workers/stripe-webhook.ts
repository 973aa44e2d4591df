/** A Stripe webhook on Hono. Each payment is booked once, however often Stripe delivers it. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/hono";
import { Hono } from "hono";
import Stripe from "stripe";

const locks = createLocks({ env });
const app = new Hono();

app.post(
  "/webhooks/stripe",
  webhookGuard(locks, {
    name: "stripe",
    verify: (body, request) => ({
      event: Stripe.webhooks.constructEventAsync(
        body,
        request.headers.get("stripe-signature") ?? "",
        env.WEBHOOK_SECRET,
      ),
    }),
    key: (event) => event.id,
  }),
  async (c) => {
    const { event } = c.var;
    if (event.type === "checkout.session.completed") {
      const { id, amount_total } = event.data.object;
      await env.DB.prepare("INSERT INTO payments VALUES (?, ?)").bind(id, amount_total).run();
    }
    return c.json({ received: true });
  },
);

export default app;
