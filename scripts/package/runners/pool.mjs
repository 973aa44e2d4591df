// What the manual's own tests of a Worker leave out.
import { SELF } from "cloudflare:test";
import { createLocks } from "edgelock";
import { backgroundWork, embeddedRedis } from "edgelock/testing";
import { expect, onTestFinished, test, vi } from "vitest";

test.each([1, 2])("test %i starts with an empty database, which the Worker uses too", async () => {
  const { redis } = await embeddedRedis();
  expect(await redis.dbsize()).toBe(0);
  await SELF.fetch("https://example.com/");
  await backgroundWork();
  expect(await redis.get("reports")).toBe(1);
});

test("backgroundWork waits for slow work and its release, also with Date faked", async () => {
  const locks = createLocks({ redis: (await embeddedRedis()).redis });
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  await locks.withLock("a", (lease) => lease.holdUntil(scheduler.wait(200)));
  await backgroundWork();
  expect((await locks.inspect("a")).holders).toEqual([]);
});

test("advance ends a lease that nobody releases", async () => {
  const { redis, advance } = await embeddedRedis();
  const locks = createLocks({ redis });
  await locks.acquire("a", { ttl: "1min" });
  await backgroundWork();
  expect(await locks.tryAcquire("a")).toBe(null);
  await advance("61s");
  expect(await locks.withLock("a", () => "ran", { wait: 0 })).toBe("ran");
});
