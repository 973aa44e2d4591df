/** A Standard Webhooks endpoint (Svix, Resend, Clerk and others) on a Worker with no framework. */
import { env } from "cloudflare:workers";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { Webhook } from "svix";

interface Signup {
  data: { email: string };
}

const locks = createLocks({ env });

export default {
  fetch: webhookGuard(
    locks,
    {
      name: "signups",
      verify(body, request) {
        // Svix's library throws for a forgery, and takes both `svix-*` and `webhook-*` headers.
        new Webhook(env.WEBHOOK_SECRET).verify(body, Object.fromEntries(request.headers));
        return { event: JSON.parse(body) as Signup };
      },
      // In the order that Svix reads them, so that the id is the one that was signed.
      key: (_, { headers }) => headers.get("svix-id") ?? headers.get("webhook-id"),
    },
    async (_, { event }) => {
      await env.DB.prepare("INSERT INTO signups VALUES (?)").bind(event.data.email).run();
      return new Response(null, { status: 204 });
    },
  ),
} satisfies ExportedHandler;
