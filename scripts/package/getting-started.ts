/** The Worker of docs/guide/getting-started.md, from the page's own blocks, on the installed `edgelock dev`. */
import { deepEqual } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startDevServer } from "../../tooling/dev-server.js";
import { freePort } from "../../tooling/free-port.js";

export async function checkGettingStarted(project: string): Promise<void> {
  const page = readFileSync(join(project, "node_modules/edgelock/docs/guide/getting-started.md"), "utf8");
  const firstBlock = (language: string): string =>
    page.split(`\`\`\`${language}\n`)[1]?.split("```")[0] ?? "";
  const port = String(await freePort());
  mkdirSync(join(project, "src"), { recursive: true });
  writeFileSync(join(project, "src/index.ts"), firstBlock("ts"));
  writeFileSync(join(project, "wrangler.toml"), firstBlock("toml"));
  writeFileSync(join(project, ".dev.vars"), firstBlock("ini").replace("8079", port));

  const command = join(project, "node_modules/.bin/edgelock");
  const redis = spawn(command, ["dev", "--token", "local", "--port", port]);
  process.on("exit", () => redis.kill());
  await once(redis.stdout, "data");
  const worker = await startDevServer(join(project, "wrangler.toml"));
  try {
    const { origin } = await worker.url;
    const numbers = [1, 2, 3, 4, 5];
    const tickets = await Promise.all(
      numbers.map(async () => (await fetch(origin, { method: "POST" })).text()),
    );
    deepEqual(
      tickets.sort(),
      numbers.map((number) => `Ticket ${number}\n`),
    );
  } finally {
    redis.kill();
    await worker.dispose();
  }
  console.log("The Worker of Getting started, on `edgelock dev`, gives five callers five different tickets.");
}
