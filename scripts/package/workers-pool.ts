/** The project of docs/guide/testing.md's "A Worker", from the page's own blocks, under Cloudflare's Vitest pool. */
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import "../../tooling/offline-wrangler.js";
import { run } from "./projects.js";
import { wranglerConfig } from "./workers.js";

/** The plugin's old name, which the page gives for Node.js 20. */
const OLD_NAME = "@cloudflare/vitest-pool-workers";
export const WORKERS_POOL = `${OLD_NAME}@0.15.1`;

/** A developer's own database, which the tests must leave alone. No client would accept this URL. */
const DEV_VARS = "UPSTASH_REDIS_REST_URL=not-for-tests\nUPSTASH_REDIS_REST_TOKEN=not-for-tests\n";

export function checkWorkersPool(project: string): void {
  const root = join(project, "pool");
  mkdirSync(root);
  const page = readFileSync(join(project, "node_modules/edgelock/docs/guide/testing.md"), "utf8");
  for (const [, code = "", file = ""] of page.matchAll(/^```[jt]s\n(\/\/ (\S+)\n.*?)^```/gms)) {
    writeFileSync(join(root, file), code.replace("@cloudflare/vitest-plugin", OLD_NAME));
  }
  writeFileSync(join(root, "first.test.ts"), /```ts\n(.*?)```/s.exec(page)?.[1] ?? "");
  writeFileSync(
    join(root, "wrangler.toml"),
    wranglerConfig("unhandled_rejection_after_microtask_checkpoint"),
  );
  writeFileSync(join(root, ".dev.vars"), DEV_VARS);
  cpSync("scripts/package/runners/pool.mjs", join(root, "more.test.mjs"));
  console.log(run(root, join(project, "node_modules/.bin/vitest"), "run"));
  console.log(
    "Inside workerd, the manual's tests reset the embedded Redis, move its clock and await its work.",
  );
}
