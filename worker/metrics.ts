/** The totals as text for Prometheus, and as JSON with their recent history for the console. */
import { createRoute, z } from "@hono/zod-openapi";
import { BUCKET_BOUNDS_MS } from "../src/metrics/index.js";
import { requireRole } from "./auth.js";
import type { Clients } from "./connections.js";
import { type App, operation, problemResponses, serve } from "./operation.js";
import { wholeNumber } from "./schemas.js";

const Counts = z.object({ acquired: z.int(), busy: z.int(), lost: z.int(), redisErrors: z.int() });
const Histogram = z.object({ counts: z.array(z.int()), sumMs: z.int() });

const readMetrics = operation({
  path: "/v1/metrics/read",
  summary: "Read the totals of each group of names",
  body: z.strictObject({}),
  reply: z.object({
    boundsMs: z.array(z.int()).describe("The upper bound of each bucket but the last."),
    groups: z.array(Counts.extend({ group: z.string(), wait: Histogram, hold: Histogram })),
  }),
  run: async (_, { env, clients }) => ({
    boundsMs: BUCKET_BOUNDS_MS,
    groups: await clients.metricsFor(env).read(),
  }),
});

const Percentiles = z.object({
  count: z.int(),
  p50Ms: z.number().nullable(),
  p99Ms: z.number().nullable(),
  over: z
    .array(z.enum(["p50Ms", "p99Ms"]))
    .describe("Those that are only a bound, which the truth is over.")
    .optional(),
});

const Activity = Counts.extend({
  perSecond: z.number().describe("Locks and claims that ended."),
  forced: z.int().describe("How many of `lost` were force-released."),
  wait: Percentiles,
  hold: Percentiles,
});

const now = z.int().describe("Redis's time, in milliseconds since 1970.");

const readRecent = operation({
  path: "/v1/metrics/recent",
  summary: "See what each group of names has done in the last few minutes",
  body: z.strictObject({
    minutes: wholeNumber("Whole minutes before the present one: 1 to 60, by default 5.").optional(),
  }),
  reply: z.object({ now, from: z.int(), groups: z.array(Activity.extend({ group: z.string() })) }),
  run: (body, { env, clients }) => clients.metricsFor(env).recent(body),
});

const readSeries = operation({
  path: "/v1/metrics/series",
  summary: "Read the last hour by the minute, or the last day by the hour",
  body: z.strictObject({
    range: z.enum(["hour", "day"]).describe("By default `hour`.").optional(),
    group: z.string().describe("By default all groups together.").optional(),
    steps: wholeNumber("Only this many of the latest steps.").optional(),
  }),
  reply: z.object({ now, stepMs: z.int(), points: z.array(Activity.extend({ at: z.int() })) }),
  run: (body, { env, clients }) => clients.metricsFor(env).series(body),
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
  for (const each of [readMetrics, readRecent, readSeries]) serve(app, each, clients);
  app.openapi(scrape, async (c) => {
    // The client is not used. Making it turns wrong bindings into a 503, as on the other routes.
    clients.clientFor(c.env);
    const headers = {
      "content-type": "text/plain; version=0.0.4; charset=utf-8",
      "cache-control": "no-store",
    };
    return c.text(await clients.metricsFor(c.env).prometheus(), 200, headers);
  });
}
