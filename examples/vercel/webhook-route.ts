/** `app/api/credits/route.ts`: each purchase is credited once. It runs on the Node.js and Edge runtimes. */
import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { Webhook } from "standardwebhooks";

interface Purchase {
  data: { account: string; credits: number };
}

const redis = Redis.fromEnv();
const locks = createLocks({ redis });

export const POST = webhookGuard(
  locks,
  {
    name: "credits",
    verify: (body, request) =>
      new Webhook(process.env.WEBHOOK_SECRET ?? "").verify(
        body,
        Object.fromEntries(request.headers),
      ) as Purchase,
    key: (_, request) => request.headers.get("webhook-id"),
  },
  async (_, { event: { data } }) =>
    Response.json({ balance: await redis.incrby(`credits:${data.account}`, data.credits) }),
);
