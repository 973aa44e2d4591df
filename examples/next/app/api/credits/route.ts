/** A Standard Webhooks endpoint (Svix, Resend, Clerk and others) that credits each purchase once. */
import { webhookGuard } from "edgelock/http";
import { Webhook } from "standardwebhooks";
import { locks, redis } from "../../../lib/locks";

interface Purchase {
  data: { account: string; credits: number };
}

/** Svix sends the standard's headers under its own prefix. */
const signed = ({ headers }: Request, name: string): string =>
  headers.get(`svix-${name}`) ?? headers.get(`webhook-${name}`) ?? "";

export const POST = webhookGuard(
  locks,
  {
    name: "credits",
    verify: (body, request) => ({
      event: new Webhook(process.env.WEBHOOK_SECRET ?? "").verify(body, {
        "webhook-id": signed(request, "id"),
        "webhook-timestamp": signed(request, "timestamp"),
        "webhook-signature": signed(request, "signature"),
      }) as Purchase,
    }),
    // The id that was verified. With any other header, one delivery could be sent again under a new key.
    key: (_, request) => signed(request, "id"),
  },
  async (_, { event: { data } }) =>
    Response.json({ balance: await redis.incrby(`credits:${data.account}`, data.credits) }),
);
