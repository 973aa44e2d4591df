/** A WhatsApp webhook. One delivery carries many messages, and each is handled once. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";

interface Message {
  id: string;
  from: string;
}

interface Delivery {
  entry: { changes: { value: { messages?: Message[] } }[] }[];
}

const locks = createLocks({ env });

const bytesOf = (text: string) => new TextEncoder().encode(text);

async function isSigned(text: string, header: string | null): Promise<boolean> {
  const signature = Uint8Array.from(header?.slice("sha256=".length).match(/../g) ?? [], (hex) =>
    Number(`0x${hex}`),
  );
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytesOf(env.WEBHOOK_SECRET), hmac, false, ["verify"]);
  return crypto.subtle.verify(hmac, key, signature, bytesOf(text));
}

async function forward(message: Message | undefined): Promise<void> {
  const response = await fetch(env.MODEL_URL, { method: "POST", body: JSON.stringify(message) });
  if (!response.ok) throw new Error(`Forwarding failed with status ${response.status}.`);
}

export default {
  async fetch(request: Request) {
    const body = await request.text();
    if (!(await isSigned(body, request.headers.get("x-hub-signature-256"))))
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
