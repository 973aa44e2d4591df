import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const source = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** One suite, crossed with both engines. Real Redis is the authority; the embedded one needs no install. */
const suiteOn = (engine: string, exclude: string[] = []) => ({
  extends: true as const,
  test: {
    name: engine,
    env: { REDIS_ENGINE: engine },
    include: ["test/**/*.test.ts"],
    exclude,
  },
});

/** Left to `npm run test:redis`, so that `npm test` takes under two minutes. */
const SLOW = [
  // Thousands of scripts, each of which the embedded engine compiles afresh.
  "test/lock/{conformance,default-lease,limits,model,nesting,outages,overload}.test.ts",
  "test/lock/{pace,progress,queue,replay}.test.ts",
  "test/observe/stuck.test.ts",
  "test/data/{group-faults,groups}.test.ts",
  "test/guards/{debounce,http-streams,one-load,same-request}.test.ts",
  "test/objects/{inventory-model,rate-refund}.test.ts",
  "test/limits/!(short-outages).test.ts",
  // A bundle or a process for each case, or long waits in real time.
  "test/examples/{checkout,recipes,workers}.test.ts",
  "test/cli/commands.test.ts",
  "test/heartbeat/{conformance,durable,remote}.test.ts",
  "test/worker/{guards,locks,mounting,refusals}.test.ts",
  "test/{build/check-layers,matrix/workerd,workerd/long-work}.test.ts",
];

const WAITS_IN_REAL_TIME = /test\/(heartbeat\/|worker\/locks|workerd\/long-work)/;

/** Starts the files that mostly wait first, so that the others run meanwhile. */
class WaitersFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const waits = ({ moduleId }: TestSpecification): number => Number(WAITS_IN_REAL_TIME.test(moduleId));
    return (await super.sort(files)).sort((a, b) => waits(b) - waits(a));
  }
}

export default defineConfig({
  resolve: {
    alias: [
      { find: /^edgelock$/, replacement: source("src/index.ts") },
      { find: "edgelock/worker", replacement: source("worker/index.ts") },
      { find: /^edgelock\/(\w+)$/, replacement: source("src/$1/index.ts") },
    ],
  },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // More than the cores, since the files that need workerd mostly wait, in real time.
    maxWorkers: 5,
    sequence: { sequencer: WaitersFirst },
    expect: { poll: { timeout: 15_000, interval: 10 }, requireAssertions: true },
    projects: [
      suiteOn("embedded", [...SLOW, "test/tcp/*"]),
      suiteOn("redis"),
      { extends: true, test: { name: "browser", include: ["test/**/*.browser.ts"] } },
      { extends: true, test: { name: "next", include: ["test/**/*.next.ts"] } },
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
