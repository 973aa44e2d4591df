/** Stock in D1, safe even from a holder that is paused past its lease. */
import { env } from "cloudflare:workers";
import { createLocks, LeaseLostError, LockBusyError } from "edgelock";
import { Hono } from "hono";

const locks = createLocks({ env, ttl: "3s" });
const app = new Hono();

async function sellOne(sku: string, token: number): Promise<Response> {
  // The stamp comes before the read. From here on, no earlier holder can write.
  const stamp = "UPDATE stock SET fence = ?2 WHERE sku = ?1 AND fence <= ?2 RETURNING units";
  const units = await env.DB.prepare(stamp).bind(sku, token).first<number>("units");
  if (!units) return Response.json({ error: "Not available." }, { status: 409 });

  const price = await (await fetch(`${env.PRICING_URL}?left=${units}`)).json();

  const write = "UPDATE stock SET units = ?3 WHERE sku = ?1 AND fence = ?2";
  const { meta } = await env.DB.prepare(write)
    .bind(sku, token, units - 1)
    .run();
  return meta.changes === 1
    ? Response.json({ price })
    : Response.json({ error: "Try again." }, { status: 503 });
}

app.post("/buy/:sku", async (c) => {
  const sku = c.req.param("sku");
  try {
    return await locks.withLock(`stock:${sku}`, (lease) => sellOne(sku, lease.token));
  } catch (error) {
    // The database has already judged the write, so its answer stands even though the lease ran out.
    if (error instanceof LeaseLostError && error.result instanceof Response) return error.result;
    if (error instanceof LockBusyError) return c.json({ error: "Try again." }, 503);
    throw error;
  }
});

export default app;
