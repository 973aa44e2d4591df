import { createLocks } from "edgelock";
import { embeddedRedis } from "edgelock/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { invalid } from "../support/helpers.js";

async function start() {
  const database = await embeddedRedis();
  onTestFinished(database.close);
  const locks = createLocks({ redis: database.redis });
  return { ...database, run: async () => (await locks.once("a", () => 1, { remember: "1d" })).status };
}

test("`advance` moves one database's clock, and no other", async () => {
  const [moved, other] = [await start(), await start()];
  await Promise.all([moved.run(), other.run()]);
  await moved.advance("23h");
  expect(await moved.run()).toBe("replayed");
  await moved.advance("2h");
  expect(await moved.run()).toBe("ran");
  expect(await other.run()).toBe("replayed");
  await expect(moved.advance(-1)).rejects.toMatchObject(invalid("by"));
});

test("`reset` drops the data and puts the clock back", async () => {
  const { run, advance, reset, redis } = await start();
  await advance("1d");
  await run();
  await reset();
  expect(await run()).toBe("ran");
  const [seconds] = await redis.time();
  expect(seconds * 1000).toBeLessThanOrEqual(Date.now());
});

test.each([
  ["advance", ({ advance }) => advance("1h")],
  ["reset", ({ reset }) => reset()],
  ["forceRelease", (_, locks, { token }) => locks.forceRelease("a", { token })],
])("after %s, a lock that was never released is free without a timer firing", async (_, free) => {
  const database = await embeddedRedis();
  onTestFinished(database.close);
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const locks = createLocks({ redis: database.redis });
  await free(database, locks, await locks.acquire("a", { ttl: "10s" }));
  expect(await locks.withLock("a", () => "ran")).toBe("ran");
});
