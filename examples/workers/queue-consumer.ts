/** A queue consumer that ships each order once, however often its message arrives. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";

const locks = createLocks({ env });

async function ship(orderId: string): Promise<void> {
  const response = await fetch(env.SHIPPING_URL, { method: "POST", body: JSON.stringify({ orderId }) });
  if (!response.ok) throw new Error(`Shipping ${orderId} failed with status ${response.status}.`);
}

export default {
  async queue({ messages }) {
    const keys = messages.map(({ body }) => ["ship", body.orderId] as const);
    const results = await locks.onceEach(keys, ([, orderId]) => ship(orderId), { remember: "14d" });

    for (const [index, result] of results.entries()) {
      const message = messages[index];
      if (result.status === "failed") {
        console.error(result.error);
        message.retry({ delaySeconds: 30 });
      } else if (result.status === "running") {
        // Another consumer's run may yet fail. If it was killed, its claim is over by then.
        message.retry({ delaySeconds: Math.ceil(result.retryAfterMs / 1000) });
      } else message.ack();
    }
  },
} satisfies ExportedHandler<Cloudflare.Env, { orderId: string }>;
