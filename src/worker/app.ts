import { createRoute, OpenAPIHono, z } from "@hono/zod-openapi";
import { problem } from "../problem.js";
import { CONSOLE_PAGE, CONSOLE_POLICY } from "./console.generated.js";
import { problemForInvalid, problemForThrown } from "./failures.js";
import { serveMetrics } from "./metrics.js";
import { type App, serve } from "./operation.js";
import { collectionOperations } from "./operations/collections.js";
import { guardOperations } from "./operations/guards.js";
import { inspectionOperations } from "./operations/inspection.js";
import { lockOperations } from "./operations/locks.js";
import { numberOperations } from "./operations/numbers.js";

const OPERATIONS = [
  lockOperations,
  inspectionOperations,
  guardOperations,
  numberOperations,
  collectionOperations,
];

export function createApp(): App {
  const app: App = new OpenAPIHono({
    // A trailing slash reaches the same route.
    strict: false,
    defaultHook: (result) => (result.success ? undefined : problemForInvalid(result.error)),
  });

  for (const spec of OPERATIONS.flat()) serve(app, spec);
  serveMetrics(app);

  // The page holds no data. It asks for a key, and then calls the operations.
  app.get("/", (c) =>
    c.html(CONSOLE_PAGE, 200, {
      "content-security-policy": CONSOLE_POLICY,
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
    }),
  );

  app.openapi(
    createRoute({
      method: "get",
      path: "/health",
      operationId: "health",
      summary: "See that the Worker is up. It does not ask Redis, since anyone may call it",
      responses: {
        200: {
          description: "OK",
          content: { "application/json": { schema: z.object({ status: z.literal("ok") }) } },
        },
      },
    }),
    (c) => c.json({ status: "ok" as const }),
  );

  for (const name of ["apiKey", "adminKey"]) {
    app.openAPIRegistry.registerComponent("securitySchemes", name, { type: "http", scheme: "bearer" });
  }
  app.doc31("/openapi.json", { openapi: "3.1.0", info: { title: "edgelock", version: "1" } });

  app.notFound((c) =>
    problem(
      "not-found",
      `There is no ${c.req.method} route here. Operations are POST, and /openapi.json lists them.`,
    ),
  );
  app.onError(problemForThrown);
  return app;
}
