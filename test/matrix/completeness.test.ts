import { readFileSync } from "node:fs";
import { createLocks } from "edgelock";
import { expect, test } from "vitest";
import { CALLS } from "./calls.js";
import { ALL_CELLS } from "./cells.js";
import { DIFFERENCES, differenceAt } from "./differences.js";

/** Public names that run no work of their caller's under a lease. Classes of error and constants need no entry. */
const RUNS_NO_WORK = {
  "createLocks()": [
    "acquire",
    "tryAcquire",
    "inspect",
    "list",
    "forceRelease",
    "peek",
    "forget",
    "invalidate",
  ],
  edgelock: ["createLocks", "fenced", "remoteHeartbeat", "timerHeartbeat"],
  "edgelock/cloudflare": ["durableHeartbeat", "HeartbeatObject"],
  "edgelock/objects": [
    "bloomFilter",
    "cart",
    "counter",
    "inventory",
    "latch",
    "mapCache",
    "rateLimiter",
    "topic",
  ],
  "edgelock/metrics": ["redisMetrics"],
  "edgelock/node": ["nodeHandler"],
  "edgelock/otel": ["otelListener"],
  "edgelock/testing": ["backgroundWork", "embeddedBindings", "embeddedRedis"],
  "edgelock/worker": ["createApp"],
};

const isCall = (value) => typeof value === "function" && !(value.prototype instanceof Error);
const callsIn = (where, object) =>
  Object.keys(object).flatMap((name) => (isCall(object[name]) ? `${where} ${name}` : []));

async function publicCalls() {
  const { exports } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
  const paths = Object.keys(exports)
    .filter((path) => !path.endsWith(".json"))
    .map((path) => path.replace(".", "edgelock"));
  const exported = await Promise.all(paths.map(async (path) => callsIn(path, await import(path))));
  return [...callsIn("createLocks()", createLocks()), ...exported.flat()];
}

test("every public call is in the matrix, or is listed as running no work", async () => {
  const inMatrix = new Set(CALLS.map(({ covers }) => covers));
  const listed = Object.entries(RUNS_NO_WORK).flatMap(([where, names]) =>
    names.map((name) => `${where} ${name}`),
  );
  expect([...inMatrix, ...listed].sort()).toEqual((await publicCalls()).sort());
});

test.each(DIFFERENCES)("some cell differs from the rule because $reason", (difference) => {
  const differs = (cell, depth) => {
    const found = differenceAt(cell, depth);
    return found?.reason === difference.reason && found.isRecorded !== cell.shape.succeeds;
  };
  expect(ALL_CELLS.some((cell) => cell.calls.some((_, depth) => differs(cell, depth)))).toBe(true);
});
