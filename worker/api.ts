/** The routes that the OpenAPI document describes, and the document itself. */
import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { Clients } from "./connections.js";
import { problemForInvalid, problemForThrown } from "./failures.js";
import { serveMetrics } from "./metrics.js";
import { type App, serve } from "./operation.js";
import { claimOperations } from "./operations/claims.js";
import { collectionOperations } from "./operations/collections.js";
import { fencedOperations } from "./operations/fenced.js";
import { guardOperations } from "./operations/guards.js";
import { inspectionOperations } from "./operations/inspection.js";
import { inventoryOperations } from "./operations/inventory.js";
import { lockOperations } from "./operations/locks.js";
import { numberOperations } from "./operations/numbers.js";
import { transactionOperations } from "./operations/transactions.js";

const OPERATIONS = [
  lockOperations,
  inspectionOperations,
  claimOperations,
  guardOperations,
  transactionOperations,
  fencedOperations,
  numberOperations,
  collectionOperations,
  inventoryOperations,
];

const health = createRoute({
  method: "get",
  path: "/health",
  operationId: "health",
  summary: "See that the Worker is up. It does not ask Redis, since anyone may call it",
  security: [],
  responses: {
    200: {
      description: "OK",
      content: { "application/json": { schema: z.object({ status: z.literal("ok") }) } },
    },
    "4XX": { description: "Only from the middleware of an app that mounts this one" },
  },
});

function serveDocument(api: App): void {
  for (const name of ["apiKey", "adminKey"]) {
    api.openAPIRegistry.registerComponent("securitySchemes", name, { type: "http", scheme: "bearer" });
  }
  api.doc31("/openapi.json", (c) => ({
    openapi: "3.1.0",
    info: { title: "edgelock", version: "1", license: { name: "MIT", identifier: "MIT" } },
    servers: [{ url: new URL(c.req.url).pathname.replace(/\/[^/]+\/?$/, "") || "/" }],
  }));
}

export function createApi(): App {
  const api: App = new OpenAPIHono({
    defaultHook: (result) => (result.success ? undefined : problemForInvalid(result.error)),
  });
  const clients = new Clients();
  for (const spec of OPERATIONS.flat()) serve(api, spec, clients);
  serveMetrics(api, clients);
  api.openapi(health, (c) => c.json({ status: "ok" as const }, 200));
  serveDocument(api);
  api.onError(problemForThrown);

  // Hono's `strict: false` would not do, since only the outermost app's setting counts.
  for (const { method, path, handler } of [...api.routes]) api.on(method, `${path}/`, handler);
  return api;
}
