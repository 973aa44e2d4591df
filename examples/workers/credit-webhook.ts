/** A webhook that credits a wallet exactly once: the credit and the record of it are one write. */
import { env } from "cloudflare:workers";
import { createLocks, transaction } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { Webhook } from "standardwebhooks";

interface Payment {
  data: { id: string; user: string; cents: number };
}

const locks = createLocks({ env });

export default {
  fetch: webhookGuard(
    locks,
    {
      name: "payments",
      verify: (body, { headers }) => ({
        event: new Webhook(env.WEBHOOK_SECRET).verify(body, Object.fromEntries(headers)) as Payment,
      }),
      key: (_, { headers }) => headers.get("webhook-id"),
    },
    async (_, { event: { data } }) => {
      const wallet = `wallet:${data.user}`;
      await transaction(locks, wallet, (tx) => tx.add(wallet, data.cents), {
        once: ["credit", data.id],
      });
      return new Response(null, { status: 204 });
    },
  ),
} satisfies ExportedHandler;
