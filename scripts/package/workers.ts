/** The manual's own examples, as Workers of a new project, in wrangler's dev server. */
import { equal, match } from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type EmbeddedRedis, embeddedRedis } from "../../src/testing/index.js";
import { startDevServer } from "../../tooling/dev-server.js";
import { OLDEST_COMPATIBILITY_DATE } from "../../tooling/workerd.js";
import { run } from "./projects.js";

const API_KEY = "api-key";

export const wranglerConfig = (...moreFlags: string[]): string => `
name = "newcomer"
main = "worker.ts"
compatibility_date = "${OLDEST_COMPATIBILITY_DATE}"
compatibility_flags = ${JSON.stringify(["nodejs_compat", ...moreFlags])}
`;

/** Runs the first TypeScript block of an installed page while `use` calls it. */
async function withExampleOf(
  project: string,
  page: string,
  use: (origin: string, redis: EmbeddedRedis["redis"]) => Promise<void>,
): Promise<void> {
  const text = readFileSync(join(project, "node_modules/edgelock", page), "utf8");
  const [, example = ""] = /```ts\n(.*?)```/s.exec(text) ?? [];
  writeFileSync(join(project, "worker.ts"), example);
  writeFileSync(join(project, "wrangler.toml"), wranglerConfig("nodejs_compat_populate_process_env"));
  const { redis, url, token, close } = await embeddedRedis();
  writeFileSync(
    join(project, ".dev.vars"),
    `UPSTASH_REDIS_REST_URL=${url}\nUPSTASH_REDIS_REST_TOKEN=${token}\nAPI_KEY=${API_KEY}\n`,
  );
  const worker = await startDevServer(join(project, "wrangler.toml"));
  try {
    await use((await worker.url).origin, redis);
  } finally {
    await Promise.all([worker.dispose(), close()]);
  }
}

export async function checkReadmeWorker(project: string): Promise<void> {
  await withExampleOf(project, "README.md", async (origin, redis) => {
    await redis.set("stock:42", 5);
    const buy = async (): Promise<string> => (await fetch(origin, { method: "POST" })).text();
    const answers = await Promise.all(Array.from({ length: 10 }, buy));
    equal(answers.filter((answer) => answer === "Sold").length, 5);
  });
  console.log("The README's example, in a new Worker project, sells 5 of 5 to 10 buyers.");
}

export async function checkMountedWorker(project: string): Promise<void> {
  await withExampleOf(project, "docs/reference/http-api.md", async (origin) => {
    match(await (await fetch(`${origin}/ops`)).text(), /<title>edgelock console/);
    const { servers } = await (await fetch(`${origin}/ops/openapi.json`)).json();
    const acquire = (): Promise<Response> =>
      fetch(`${origin}${servers[0].url}/v1/locks/acquire`, {
        method: "POST",
        headers: { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" },
        body: JSON.stringify({ name: "a", wait: 0 }),
      });
    equal((await acquire()).status, 200);
    equal((await acquire()).status, 409);
  });
  run(project, "tsc", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "worker.ts");
  console.log(
    "Mounted under /ops in workerd, the Worker serves its console and locks. Its types fit Hono's.",
  );
}
