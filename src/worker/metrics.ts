/** The same totals twice: as text for Prometheus, and as JSON for the console. */
import { createRoute, z } from "@hono/zod-openapi";
import { BUCKET_BOUNDS_MS } from "../metrics/index.js";
import { requireRole } from "./auth.js";
import type { Clients } from "./client.js";
import { type App, operation, problemResponses, serve } from "./operation.js";

const Histogram = z.object({ counts: z.array(z.int()), sumMs: z.int() });

const readMetrics = operation({
  path: "/v1/metrics/read",
  summary: "Read the totals of each group of names",
  body: z.strictObject({}),
  reply: z.object({
    boundsMs: z.array(z.int()).describe("The upper bound of each bucket but the last."),
    groups: z.array(
      z.object({
        group: z.string(),
        acquired: z.int(),
        busy: z.int(),
        lost: z.int(),
        redisErrors: z.int(),
        wait: Histogram,
        hold: Histogram,
      }),
    ),
  }),
  run: async (_, { env, clients }) => ({
    boundsMs: BUCKET_BOUNDS_MS,
    groups: await clients.metricsFor(env).read(),
  }),
});

const scrape = createRoute({
  method: "get",
  path: "/metrics",
  operationId: "metrics",
  tags: ["metrics"],
  summary: "Scrape the totals as Prometheus text",
  security: [{ apiKey: [] }],
  middleware: requireRole("api"),
  responses: {
    200: { description: "OK", content: { "text/plain": { schema: z.string() } } },
    ...problemResponses(["unauthorized", "unavailable"]),
  },
});

export function serveMetrics(app: App, clients: Clients): void {
  serve(app, readMetrics, clients);
  app.openapi(scrape, async (c) => {
    // Made only so that wrong bindings are a 503 here too.
    clients.clientFor(c.env);
    const headers = {
      "content-type": "text/plain; version=0.0.4; charset=utf-8",
      "cache-control": "no-store",
    };
    return c.text(await clients.metricsFor(c.env).prometheus(), 200, headers);
  });
}
