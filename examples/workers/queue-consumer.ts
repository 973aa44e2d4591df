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
      if (result.status === "failed") console.error(result.error);
      // Another consumer's run may yet fail, so "running" is no reason to drop the message.
      const isUnfinished = result.status === "failed" || result.status === "running";
      if (isUnfinished) messages[index].retry({ delaySeconds: 30 });
      else messages[index].ack();
    }
  },
} satisfies ExportedHandler<Cloudflare.Env, { orderId: string }>;
