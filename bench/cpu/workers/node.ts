/** The SDK's Worker as a Node.js server, which tells its parent its port. */
import { serve } from "@hono/node-server";
import worker from "./sdk.js";

const fetch = (request: Request): Promise<Response> => worker.fetch(request, process.env);
serve({ fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false }, ({ port }) =>
  process.send?.(port),
);
process.on("disconnect", () => process.exit());
