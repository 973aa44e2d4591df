/** The Worker that the demo runs: a shop that sells its stock in three ways. */

import { Redis } from "@upstash/redis/cloudflare";
import { createLocks, LockBusyError, type Locks, type RedisClient, transaction } from "edgelock";
import { webhookGuard } from "edgelock/hono";
import { inventory } from "edgelock/objects";
import { type Context, Hono } from "hono";

interface Env {
  UPSTASH_REDIS_REST_URL: string;
  UPSTASH_REDIS_REST_TOKEN: string;
  PREFIX: string;
  STOCK: string;
  STOCK_KEY: string;
  /** Absent unless the database is far away. */
  WAIT?: string;
}

export interface Purchase {
  outcome: "sold" | "sold out" | "busy";
  requests: number;
}

type Sell = (locks: Locks, key: string, env: Env) => Promise<Purchase["outcome"]>;

const WAYS: Record<string, Sell> = {
  async unlocked(_, key, env) {
    const redis = Redis.fromEnv(env);
    const stock = Number(await redis.get(key));
    if (stock <= 0) return "sold out";
    await redis.set(key, stock - 1);
    return "sold";
  },
  transaction: (locks, key) =>
    transaction(locks, key, (tx) => {
      const stock = tx.number(key);
      if (stock <= 0) return "sold out";
      tx.add(key, -1);
      return "sold";
    }),
  async inventory(locks, _, env) {
    const [seats, orderId] = [inventory(locks, "seats", { stock: env.STOCK }), crypto.randomUUID()];
    if ((await seats.reserve(orderId)).status !== "reserved") return "sold out";
    return (await seats.confirm(orderId)).status === "confirmed" ? "sold" : "sold out";
  },
};

const app = new Hono<{ Bindings: Env }>();

for (const [way, sell] of Object.entries(WAYS)) {
  app.post(`/buy/${way}`, async ({ env, json }) => {
    const redis = Redis.fromEnv(env);
    let requests = 0;
    const exec: RedisClient["exec"] = (command) => {
      requests++;
      return redis.exec(command);
    };
    const locks = createLocks({ redis: { exec }, prefix: env.PREFIX, wait: env.WAIT });
    const outcome = await sell(locks, env.STOCK_KEY, env).catch((error) =>
      error instanceof LockBusyError ? ("busy" as const) : Promise.reject(error),
    );
    return json({ outcome, requests } satisfies Purchase);
  });
}

const charge = async (c: Context<{ Bindings: Env }>): Promise<Response> =>
  c.json(await Redis.fromEnv(c.env).incr(`${c.env.PREFIX}:charges`));

app.post("/webhook/unguarded", charge);

app.post(
  "/webhook/guarded",
  (c, next) =>
    webhookGuard(createLocks({ env: c.env, prefix: c.env.PREFIX }), {
      name: "payments",
      // A real endpoint checks the sender's signature here, as those in examples/ do.
      verify: (body) => ({ event: JSON.parse(body) as { id: string } }),
      key: (event) => event.id,
      remember: "1min",
    })(c as Context, next),
  charge,
);

export default app;
