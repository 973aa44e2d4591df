/** The Worker that the demo runs: a shop whose stock is read, checked and written in separate steps. */
import { Redis } from "@upstash/redis/cloudflare";
import { createLocks, fenced, LockBusyError } from "edgelock";
import { webhookGuard } from "edgelock/hono";
import { type Context, Hono } from "hono";

interface Env {
  UPSTASH_REDIS_REST_URL: string;
  UPSTASH_REDIS_REST_TOKEN: string;
  PREFIX: string;
  /** Absent unless the database is far away. */
  WAIT?: string;
}

export interface Purchase {
  outcome: "sold" | "sold out" | "busy";
  lockRequests: number;
  waitedMs: number;
}

interface Data {
  get(key: string): Promise<unknown>;
  set(key: string, value: number): Promise<unknown>;
}

async function sellOne(data: Data, env: Env): Promise<Purchase["outcome"]> {
  const stock = Number(await data.get(`${env.PREFIX}:stock`));
  if (stock <= 0) return "sold out";
  await data.set(`${env.PREFIX}:stock`, stock - 1);
  return "sold";
}

const app = new Hono<{ Bindings: Env }>();

app.post("/buy/unlocked", async (c) => c.json({ outcome: await sellOne(Redis.fromEnv(c.env), c.env) }));

app.post("/buy/locked", async (c) => {
  const redis = Redis.fromEnv(c.env);
  const cost = { lockRequests: 0, waitedMs: 0 };
  const locks = createLocks({
    redis: {
      exec(command) {
        if (!command.includes(`${c.env.PREFIX}:stock`)) cost.lockRequests++;
        return redis.exec(command);
      },
    },
    prefix: c.env.PREFIX,
    wait: c.env.WAIT,
    onEvent(event) {
      if (event.type === "acquired") cost.waitedMs = event.waitedMs;
    },
  });
  try {
    const outcome = await locks.withLock("stock:42", (lease) => sellOne(fenced(lease), c.env));
    return c.json({ outcome, ...cost } satisfies Purchase);
  } catch (error) {
    if (error instanceof LockBusyError) return c.json({ outcome: "busy", ...cost } satisfies Purchase);
    throw error;
  }
});

const charge = async (c: Context<{ Bindings: Env }>): Promise<Response> =>
  c.json(await Redis.fromEnv(c.env).incr(`${c.env.PREFIX}:charges`));

app.post("/webhook/unguarded", charge);

app.post(
  "/webhook/guarded",
  (c, next) =>
    webhookGuard(createLocks({ env: c.env, prefix: c.env.PREFIX }), {
      name: "payments",
      // A real endpoint checks the sender's signature here, as those in examples/ do.
      verify: (body): { id: string } => JSON.parse(body),
      key: (event) => event.id,
      remember: "1min",
    })(c as Context, next),
  charge,
);

export default app;
