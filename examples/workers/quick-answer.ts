/** A Slack events endpoint, which must answer within 3 s, and does its work afterwards. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { isSigned } from "./hmac.js";

interface Callback {
  challenge?: string;
  event_id: string;
  event: { text: string };
}

const locks = createLocks({ env });

async function verify(body: string, { headers }: Request): Promise<Callback | false> {
  const sentAt = headers.get("x-slack-request-timestamp");
  const isRecent = Math.abs(Date.now() / 1000 - Number(sentAt)) < 300;
  const isSlack = await isSigned(
    `v0:${sentAt}:${body}`,
    headers.get("x-slack-signature"),
    env.WEBHOOK_SECRET,
  );
  return isRecent && isSlack && JSON.parse(body);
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
