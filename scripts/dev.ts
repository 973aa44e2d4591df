/** `npm run dev`: wrangler's dev server on loopback, with the embedded Redis unless the environment names one. */

import { parseArgs } from "node:util";
import { startSample } from "../src/cli/sample.js";
import { newId } from "../src/util/ids.js";
import { readInteger } from "../src/util/input.js";
import { variable } from "../src/util/variables.js";
import { chooseDatabase } from "../tooling/database.js";
import { startDevServer } from "../tooling/dev-server.js";
import { freePort } from "../tooling/free-port.js";

/** A key from the environment may be a real one, so it is shown only by name. */
function keyFor(name: string): { value: string; shown: string } {
  const given = variable(process.env, name);
  const value = given || newId();
  return { value, shown: given ? `$${name}` : value };
}

async function start(): Promise<void> {
  // Without the `--` of `npm run dev -- --sample`, npm keeps the flag and passes it as a variable.
  const { values } = parseArgs({ options: { sample: { type: "boolean" } } });
  const isSample = values.sample || process.env.npm_config_sample === "true";
  const port = readInteger("PORT", variable(process.env, "PORT") || 8787, 0, 65535);
  await freePort(port).catch(({ code }) => {
    throw new Error(`Port ${port} cannot be used (${code}). Set PORT to another.`);
  });
  const [apiKey, adminKey] = [keyFor("API_KEY"), keyFor("ADMIN_KEY")];
  const database = isSample ? { ...(await startSample()), isEmbedded: true } : await chooseDatabase();
  const worker = await startDevServer("wrangler.toml", port, {
    UPSTASH_REDIS_REST_URL: database.url,
    UPSTASH_REDIS_REST_TOKEN: database.token,
    API_KEY: apiKey.value,
    ADMIN_KEY: adminKey.value,
    METRICS: "true",
  });
  const { origin } = await worker.url;
  await fetch(`${origin}/health`);

  console.log(`edgelock is at ${origin}, on ${database.isEmbedded ? "the embedded Redis" : "your database"}.

  API key    ${apiKey.shown}
  Admin key  ${adminKey.shown}

${isSample ? `Open ${origin} to see the sample traffic, or take a lock of your own` : `Take a lock, then open ${origin} to see it in the console`}:

  curl ${origin}/v1/locks/acquire -H "Authorization: Bearer ${apiKey.shown}" -H "Content-Type: application/json" -d '{"name":"stock:${isSample ? 7 : 42}"}'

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
