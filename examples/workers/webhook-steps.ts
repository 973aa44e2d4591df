/** A webhook that charges, mails and records. A retry repeats only the steps that did not finish. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { Webhook } from "svix";

interface Order {
  id: string;
  email: string;
  cents: number;
}

const locks = createLocks({ env });

async function post(url: string, order: Order): Promise<string> {
  const headers = { "idempotency-key": order.id };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(order) });
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}.`);
  return response.text();
}

export default {
  fetch: webhookGuard(
    locks,
    {
      name: "orders",
      verify(body, { headers }) {
        new Webhook(env.WEBHOOK_SECRET).verify(body, Object.fromEntries(headers));
        return { event: JSON.parse(body) as Order };
      },
      key: (order) => order.id,
    },
    async (_, { event: order }) => {
      const { value: chargeId } = await locks.once(["charge", order.id], () => post(env.PAYMENTS_URL, order));
      await locks.once(["mail", order.id], () => post(env.MAIL_URL, order));
      await locks.once(["record", order.id], async () => {
        await env.DB.prepare("INSERT INTO payments VALUES (?, ?)").bind(chargeId, order.cents).run();
      });
      return new Response(null, { status: 204 });
    },
  ),
} satisfies ExportedHandler;
