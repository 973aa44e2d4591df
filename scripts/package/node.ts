/** The installed package on plain Node.js. */
import { equal } from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { run } from "./projects.js";

const LOCKING = `
import { createLocks } from "edgelock";
import { embeddedRedis } from "edgelock/testing";
const { redis, close } = await embeddedRedis();
const locks = createLocks({ redis });
console.log(await locks.withLock("a", () => locks.tryAcquire("a")) === null ? "locked" : "not locked");
await close();
`;

const SERVING = `
import { createApp } from "edgelock/worker";
console.log((await createApp().request("/openapi.json")).status);
`;

const evaluate = (project: string, program: string): string =>
  run(project, "node", "--input-type=module", "--eval", program);

export function checkLocking(project: string): void {
  equal(evaluate(project, LOCKING), "locked");
  console.log(`Installed from ${basename(project)}, it locks on Node.js.`);
}

export function checkEveryImport(project: string): void {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const paths = Object.keys(exports).filter((path) => path !== "./package.json");
  evaluate(project, paths.map((path) => `import "edgelock${path.slice(1)}";`).join("\n"));
  console.log(`Node.js imports all ${paths.length} of its paths.`);
}

export function checkServing(project: string): void {
  equal(evaluate(project, SERVING), "200");
  console.log("With only edgelock and @upstash/redis asked for, edgelock/worker answers on Node.js.");
}
