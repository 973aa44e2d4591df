import { createLocks } from "edgelock";
import { describe, expect, test, vi } from "vitest";
import { failure, sleep } from "../support/helpers.js";
import { useClock } from "../support/simulated-time.js";

const thrown = Object.assign(new Error("Dynamic server usage"), { digest: "DYNAMIC_SERVER_USAGE" });

// With its default settings, `@upstash/redis` retries a `fetch` that throws for this long.
const CLIENT_RETRIES_MS = 4290;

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

  test("when the client's own retries hold it back past a timeout", async () => {
    useClock();
    const exec = () => sleep(CLIENT_RETRIES_MS).then(() => Promise.reject(thrown));
    expect(await failure(call(createLocks({ redis: { exec } })))).toBe(thrown);
  });
});
