/** `app/api/cron/route.ts`: a daily job that runs once a day, even if Vercel calls it twice. */
import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";

const redis = Redis.fromEnv();
const locks = createLocks({ redis });

export async function GET(request: Request): Promise<Response> {
  const secret = process.env.CRON_SECRET;
  if (!secret || request.headers.get("authorization") !== `Bearer ${secret}`) {
    return new Response(null, { status: 401 });
  }
  const today = new Date().toISOString().slice(0, 10);
  const { status } = await locks.once(`digest:${today}`, () => redis.rpush("outbox", `digest for ${today}`));
  return Response.json({ status });
}
