/** A daily job that runs once a day, even if Vercel calls it twice. */
import { locks, redis } from "../../../lib/locks";

export async function GET(request: Request): Promise<Response> {
  const secret = process.env.CRON_SECRET;
  if (!secret || request.headers.get("authorization") !== `Bearer ${secret}`) {
    return new Response(null, { status: 401 });
  }
  const today = new Date().toISOString().slice(0, 10);
  const { status } = await locks.once(`digest:${today}`, () => redis.rpush("outbox", `digest for ${today}`));
  return Response.json({ status });
}
