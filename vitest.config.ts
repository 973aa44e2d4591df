import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

/** One suite, crossed with both engines. Real Redis is the authority; the embedded one needs no install. */
const suiteOn = (engine: string) => ({
  extends: true as const,
  test: { name: engine, env: { REDIS_ENGINE: engine }, include: ["test/**/*.test.ts"] },
});

export default defineConfig({
  resolve: {
    alias: [
      { find: /^edgelock$/, replacement: source("index.ts") },
      { find: /^edgelock\/(\w+)$/, replacement: source("$1/index.ts") },
    ],
  },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    expect: { poll: { timeout: 15_000, interval: 10 }, requireAssertions: true },
    projects: [
      suiteOn("embedded"),
      suiteOn("redis"),
      { extends: true, test: { name: "browser", include: ["test/**/*.browser.ts"] } },
      {
        extends: true,
        test: {
          name: "releases",
          include: ["test/releases/*.releases.ts"],
          globalSetup: "test/releases/global-setup.ts",
        },
      },
    ],
  },
});
