/** A WhatsApp webhook. One delivery carries many messages, and each is handled once. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { isSigned } from "./hmac.js";

interface Message {
  id: string;
  from: string;
}

interface Delivery {
  entry: { changes: { value: { messages?: Message[] } }[] }[];
}

const locks = createLocks({ env });

async function forward(message: Message | undefined): Promise<void> {
  const response = await fetch(env.MAIL_URL, { method: "POST", body: JSON.stringify(message) });
  if (!response.ok) throw new Error(`Forwarding failed with status ${response.status}.`);
}

export default {
  async fetch(request: Request) {
    const body = await request.text();
    if (!(await isSigned(body, request.headers.get("x-hub-signature-256"), env.WEBHOOK_SECRET)))
      return new Response(null, { status: 401 });

    const changes = (JSON.parse(body) as Delivery).entry.flatMap((entry) => entry.changes);
    const messages = changes.flatMap(({ value }) => value.messages ?? []);
    const byId = new Map(messages.map((message) => [message.id, message]));
    const keys = messages.map(({ id }) => ["whatsapp", id] as const);
    const results = await locks.onceEach(keys, ([, id]) => forward(byId.get(id)), { remember: "8d" });

    for (const result of results) if (result.status === "failed") console.error(result.error);
    const isUnfinished = results.some(({ status }) => status === "failed" || status === "running");
    return new Response(null, { status: isUnfinished ? 503 : 200 });
  },
} satisfies ExportedHandler;
