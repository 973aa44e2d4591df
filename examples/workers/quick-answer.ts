/** A Slack events endpoint, which must answer within 3 s, and does its work afterwards. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/http";

interface Callback {
  challenge?: string;
  event_id: string;
  event: { text: string };
}

const locks = createLocks({ env });

const bytesOf = (text: string) => new TextEncoder().encode(text);

async function isSigned(text: string, header: string | null): Promise<boolean> {
  const signature = Uint8Array.from(header?.slice("v0=".length).match(/../g) ?? [], (hex) =>
    Number(`0x${hex}`),
  );
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytesOf(env.WEBHOOK_SECRET), hmac, false, ["verify"]);
  return crypto.subtle.verify(hmac, key, signature, bytesOf(text));
}

async function verify(body: string, { headers }: Request): Promise<{ event: Callback } | false> {
  const sentAt = headers.get("x-slack-request-timestamp");
  const isRecent = Math.abs(Date.now() / 1000 - Number(sentAt)) < 300;
  const isSlack = await isSigned(`v0:${sentAt}:${body}`, headers.get("x-slack-signature"));
  return isRecent && isSlack && { event: JSON.parse(body) };
}

async function askModel(text: string): Promise<void> {
  const response = await fetch(env.MODEL_URL, { method: "POST", body: text });
  if (!response.ok) throw new Error(`The model answered with status ${response.status}.`);
}

export default {
  fetch: webhookGuard(
    locks,
    {
      name: "slack",
      verify,
      key: ({ challenge, event_id }) => (challenge ? new Response(challenge) : event_id),
    },
    (_, { event: { event }, lease }) => {
      lease.holdUntil(askModel(event.text));
      return new Response(null, { status: 200 });
    },
  ),
} satisfies ExportedHandler;
