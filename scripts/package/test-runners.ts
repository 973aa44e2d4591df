/** The installed package in a user's tests, under Jest and Vitest with no configuration. */
import { match } from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { install, run } from "./projects.js";

const JEST = "jest@30.5.2";
const VITEST = `vitest@${JSON.parse(readFileSync("package.json", "utf8")).devDependencies.vitest}`;

const ASKING = `require("edgelock/testing").embeddedRedis().catch((error) => console.log(error.message))`;

/** Follows our own "not installed" error, in a project that has the `ioredis` at which the engine balks. */
export function installAsTold(project: string, ...others: string[]): void {
  const message = run(project, "node", "--eval", ASKING);
  match(message, /npm install --save-dev js-redis-server/);
  const { overrides } = JSON.parse(`{${message.slice(message.indexOf('"overrides"'))}}`);
  run(project, "npm", "pkg", "set", "--json", `overrides=${JSON.stringify(overrides)}`);
  install(project, "js-redis-server", JEST, VITEST, ...others);
  console.log("With the override that our error gives, the embedded Redis installs beside ioredis 6.");
}

export function checkTestRunners(project: string): void {
  cpSync("scripts/package/runners", project, { recursive: true });
  const installed = (name: string): string => join(project, "node_modules/.bin", name);
  run(project, installed("jest"), "jest.test.cjs");
  console.log(run(project, installed("vitest"), "run", "vitest.test.mjs"));
  run(project, "tsc", "--noEmit", "--strict", "--skipLibCheck", "--module", "node16", "types.cts");
  console.log("Under Jest and Vitest it locks with fetch stubbed and timers faked, and `require` has types.");
}
