import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { failure } from "../support/helpers.js";

const thrown = Object.assign(new Error("Dynamic server usage"), { digest: "DYNAMIC_SERVER_USAGE" });

describe.each([
  ["withLock", (locks) => locks.withLock("a", () => 1)],
  ["once", (locks) => locks.once("a", () => 1)],
  ["singleFlight", (locks) => locks.singleFlight("a", () => 1, { cacheFor: "1s" })],
])("what Next.js throws out of fetch comes out of %s unchanged", (_, call) => {
  test("with no retry", async () => {
    const exec = vi.fn(() => Promise.reject(thrown));
    expect(await failure(call(createLocks({ redis: { exec } })))).toBe(thrown);
    expect(exec).toHaveBeenCalledOnce();
  });

  test("also through a client that would retry by itself", async () => {
    const fetch = vi.fn(() => Promise.reject(thrown));
    vi.stubGlobal("fetch", fetch);
    onTestFinished(() => vi.unstubAllGlobals());
    const redis = new Redis({ url: "http://127.0.0.1:1", token: "token" });
    expect(await failure(call(createLocks({ redis })))).toBe(thrown);
    expect(fetch).toHaveBeenCalledOnce();
  });
});
