import { createRequire } from "node:module";
import * as edgelock from "edgelock";
import * as http from "edgelock/http";
import * as testing from "edgelock/testing";
import { afterEach, expect, test, vi } from "vitest";
import cases from "./cases.cjs";

cases({ test, expect, afterEach, mocks: vi, edgelock, http, testing });

test("what was imported works with what was required", async ({ onTestFinished }) => {
  const required = createRequire(import.meta.url)("edgelock");
  const { redis, close } = await testing.embeddedRedis();
  onTestFinished(close);
  const locks = edgelock.createLocks({ redis });
  expect(required.LockError).not.toBe(edgelock.LockError);
  await required.fenced(await locks.acquire("a", { ttl: "10s" })).set("stock", 1);
  expect(await redis.get("stock")).toBe(1);
  await expect(locks.acquire("a", { wait: 0 })).rejects.toBeInstanceOf(required.LockBusyError);
});
