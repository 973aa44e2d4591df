import "./offline-wrangler.js";
import { unstable_startWorker } from "wrangler";

/** wrangler's dev server on loopback. In this process, so that no secret goes on a command line, and workerd ends with it. */
export const startDevServer = (
  config: string,
  port = 0,
  secrets: Record<string, string> = {},
): ReturnType<typeof unstable_startWorker> =>
  unstable_startWorker({
    config,
    bindings: Object.fromEntries(
      Object.entries(secrets).map(([name, value]) => [name, { type: "secret_text", value }]),
    ),
    build: { nodejsCompatMode: "v2" },
    dev: { server: { hostname: "127.0.0.1", port }, inspector: false, persist: false, logLevel: "warn" },
  });
