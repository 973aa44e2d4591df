/** `npm run dev`: wrangler's dev server on loopback, with the embedded Redis unless the environment names one. */
import "../support/offline-wrangler.js";
import { once } from "node:events";
import { createServer } from "node:net";
import { unstable_startWorker } from "wrangler";
import { variable } from "../src/redis/client.js";
import { newId } from "../src/util/ids.js";
import { readInteger } from "../src/util/input.js";
import { chooseDatabase } from "../support/database.js";

const HOSTNAME = "127.0.0.1";

/** A key from the environment may be a real one, so it is shown only by name. */
function keyFor(name: string): { value: string; shown: string } {
  const given = variable(process.env, name);
  const value = given || newId();
  return { value, shown: given ? `$${name}` : value };
}

async function assertFree(port: number): Promise<void> {
  const probe = createServer().listen(port, HOSTNAME);
  await once(probe, "listening").catch(({ code }) => {
    throw new Error(`Port ${port} cannot be used (${code}). Set PORT to another.`);
  });
  await once(probe.close(), "close");
}

async function start(): Promise<void> {
  const port = readInteger("PORT", variable(process.env, "PORT") || 8787, 0, 65535);
  await assertFree(port);
  const [apiKey, adminKey] = [keyFor("API_KEY"), keyFor("ADMIN_KEY")];
  const database = await chooseDatabase();
  const settings = {
    UPSTASH_REDIS_REST_URL: database.url,
    UPSTASH_REDIS_REST_TOKEN: database.token,
    API_KEY: apiKey.value,
    ADMIN_KEY: adminKey.value,
    METRICS: "true",
  };
  // In this process, so that no secret goes on a command line, and workerd ends when this does.
  const worker = await unstable_startWorker({
    config: "wrangler.toml",
    bindings: Object.fromEntries(
      Object.entries(settings).map(([name, value]) => [name, { type: "secret_text", value }]),
    ),
    build: { nodejsCompatMode: "v2" },
    dev: { server: { hostname: HOSTNAME, port }, inspector: false, persist: false, logLevel: "warn" },
  });
  const { origin } = await worker.url;
  await fetch(`${origin}/health`);

  console.log(`edgelock is at ${origin}, on ${database.isEmbedded ? "the embedded Redis" : "your database"}.

  API key    ${apiKey.shown}
  Admin key  ${adminKey.shown}

Take a lock, then open ${origin} to see it in the console:

  curl ${origin}/v1/locks/acquire -H "Authorization: Bearer ${apiKey.shown}" -H "Content-Type: application/json" -d '{"name":"stock:42"}'

Ctrl+C stops it.`);
}

// Without a handler, a closed terminal would end this process before it had ended workerd.
process.on("SIGHUP", () => process.exit());
// npm passes a signal only to the shell between it and this process, which then dies alone.
const parent = process.ppid;
setInterval(() => process.ppid === parent || process.exit(), 250).unref();

await start().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
