/** A Standard Webhooks endpoint (Svix, Resend, Clerk and others) on a Worker with no framework. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { Webhook } from "standardwebhooks";

interface Signup {
  data: { email: string };
}

const locks = createLocks({ env });

export default {
  fetch: webhookGuard(
    locks,
    {
      name: "signups",
      verify: (body, request) =>
        new Webhook(env.WEBHOOK_SECRET).verify(body, Object.fromEntries(request.headers)) as Signup,
      key: (_, request) => request.headers.get("webhook-id"),
    },
    async (_, { event }) => {
      await env.DB.prepare("INSERT INTO signups VALUES (?)").bind(event.data.email).run();
      return new Response(null, { status: 204 });
    },
  ),
} satisfies ExportedHandler;
