import { expect, test } from "vitest";
import { setUpSimulated, startSimulatedSite } from "./clock.js";
import { hang, loseReply } from "./faults.js";
import { failure, holdersOf } from "./helpers.js";

test("the SDK and Redis see the same time pass", async () => {
  const { locks, clock } = await setUpSimulated({ roundTripMs: 20 });
  const lease = await locks.acquire("a", { ttl: "10min" });
  expect(clock.now()).toBe(20);
  await clock.pass(300_000);
  expect(await holdersOf(locks, "a")).toMatchObject([{ heldMs: 300_020, remainingMs: 299_980 }]);
  expect(lease.signal.aborted).toBe(false);
  await clock.pass(300_000);
  expect(lease.signal.aborted).toBe(true);
});

test("keys expire by the simulated clock", async () => {
  const { site, clock } = await setUpSimulated();
  await site.command("SET", "k", "v", "PX", 3_600_000);
  await clock.pass(3_500_000);
  expect(await site.command("GET", "k")).toBe("v");
  await clock.pass(200_000);
  expect(await site.command("GET", "k")).toBeNull();
});

test("sites share the clock, each at its own distance", async () => {
  const { locks, clock } = await setUpSimulated({ roundTripMs: 10 });
  const far = await startSimulatedSite({ roundTripMs: (script) => (script === "acquire" ? 100 : 7) });
  for (const each of [locks, far.locks()]) await each.withLock("a", () => clock.sleep(1000));
  expect(clock.now()).toBe(10 + 1000 + 10 + 100 + 1000 + 7);
});

test("faults and the log work, also once the scripts have been flushed", async () => {
  const { site, locks, clock } = await setUpSimulated();
  await site.command("SCRIPT", "FLUSH");
  site.harm("release", loseReply);
  await locks.withLock("a", () => {});
  expect(site.requests).toEqual(["acquire", "acquire", "release", "release", "release"]);
  await locks.acquire("a", { ttl: "30s" });
  await clock.pass(30_000);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("`run` gives up on work that never ends", async () => {
  const { clock } = await setUpSimulated();
  expect(await clock.run(clock.sleep(59_000, "done"), 60_000)).toBe("done");
  expect((await failure(clock.run(hang()))).message).toMatch(/pending/);
});
