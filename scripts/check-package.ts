/** `npm run check:package`: installs edgelock into new projects outside the checkout, and uses it there. */
import { equal } from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { embeddedRedis } from "../src/testing/index.js";
import { startDevServer } from "../test/harness/dev-server.js";

const NODE_PROGRAM = `
import { createLocks } from "edgelock";
import { embeddedRedis } from "edgelock/testing";
for (const entry of ["cloudflare", "http", "objects", "metrics"]) await import("edgelock/" + entry);
const { redis, close } = await embeddedRedis();
const locks = createLocks({ redis });
console.log(await locks.withLock("a", () => locks.tryAcquire("a")) === null ? "locked" : "not locked");
await close();
`;

const WRANGLER_CONFIG = `
name = "newcomer"
main = "worker.ts"
compatibility_date = "2026-04-26"
compatibility_flags = ["nodejs_compat"]
`;

const scratch = mkdtempSync(join(tmpdir(), "edgelock-package-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

const run = (cwd: string, command: string, ...args: string[]): string =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

function projectWith(name: string, edgelock: string): string {
  const project = join(scratch, name);
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  run(
    project,
    "npm",
    "install",
    "--loglevel=error",
    "--no-audit",
    edgelock,
    "@upstash/redis",
    "js-redis-server",
  );
  equal(run(project, "node", "--input-type=module", "--eval", NODE_PROGRAM), "locked");
  console.log(`Installed from ${name}, it locks on Node.js.`);
  return project;
}

/** The working tree as a repository of its own, so that uncommitted changes are checked too. */
function repository(): string {
  const copy = join(scratch, "repository");
  const filter = (path: string): boolean =>
    !["node_modules", "dist", ".next", ".git"].includes(basename(path));
  cpSync(".", copy, { recursive: true, filter });
  run(copy, "git", "init", "--quiet");
  run(copy, "git", "add", "--all");
  run(
    copy,
    "git",
    "-c",
    "user.name=ci",
    "-c",
    "user.email=ci@example.com",
    "commit",
    "--quiet",
    "--message=copy",
  );
  return `git+${pathToFileURL(copy)}`;
}

async function runReadmeWorker(project: string): Promise<void> {
  const [, example = ""] = /```ts\n(.*?)```/s.exec(readFileSync("README.md", "utf8")) ?? [];
  writeFileSync(join(project, "worker.ts"), example);
  writeFileSync(join(project, "wrangler.toml"), WRANGLER_CONFIG);
  const { redis, url, token, close } = await embeddedRedis();
  writeFileSync(
    join(project, ".dev.vars"),
    `UPSTASH_REDIS_REST_URL=${url}\nUPSTASH_REDIS_REST_TOKEN=${token}\n`,
  );
  await redis.set("stock:42", 5);

  const worker = await startDevServer(join(project, "wrangler.toml"));
  const buy = async (): Promise<string> => (await fetch(await worker.url, { method: "POST" })).text();
  const answers = await Promise.all(Array.from({ length: 10 }, buy));
  await Promise.all([worker.dispose(), close()]);
  equal(answers.filter((answer) => answer === "Sold").length, 5);
  console.log("The README's example, in a new Worker project, sells 5 of 5 to 10 buyers.");
}

const tarball = join(scratch, run(".", "npm", "pack", "--silent", "--pack-destination", scratch));
console.log(run(".", "publint", "run", tarball, "--strict"));
console.log(run(".", "attw", tarball, "--profile", "esm-only", "--format", "table-flipped"));
await runReadmeWorker(projectWith("tarball", tarball));
projectWith("git", repository());
