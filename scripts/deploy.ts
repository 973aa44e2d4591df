/** `npm run deploy`. Arguments go to `wrangler deploy`, as in `npm run deploy -- --dry-run`. */
import "../tooling/offline-wrangler.js";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

const wrangler = createRequire(import.meta.url).resolve("wrangler");
const { status } = spawnSync(process.execPath, [wrangler, "deploy", ...process.argv.slice(2)], {
  stdio: "inherit",
});
process.exitCode = status ?? 1;
