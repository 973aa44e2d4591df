/** What one database of a quorum holds by itself keeps nobody out, and what it lacks is put back. */
import { describe, expect, test } from "vitest";
import { unavailable } from "../support/faults.js";
import { holdersOf, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { outcomeOf, QUORUM, SECOND, takeDown } from "./scenes.js";

const LONG = { ttl: "10min" };

/** Each leaves something on a database that is down from `miss()` on, and ends with the lock free elsewhere. */
const LEFTOVERS = {
  async "a hold whose release it missed"(locks, miss) {
    const lease = await locks.acquire("a", LONG);
    await miss();
    await lease.release();
  },
  async "a read hold whose release it missed"(locks, miss) {
    const lease = await locks.acquire("a", { ...LONG, mode: "read" });
    await miss();
    await lease.release();
  },
  async "a hold whose hand-off it missed"(locks, miss) {
    const lease = await locks.acquire("a", LONG);
    await miss();
    await locks.resume(await lease.handOff(LONG), () => {});
  },
  async "a ticket whose resume it missed"(locks, miss) {
    const ticket = await (await locks.acquire("a", LONG)).handOff(LONG);
    await miss();
    await locks.resume(ticket, () => {});
  },
  async "a hold that was forced from the others"(locks, miss) {
    const { token } = await locks.acquire("a", LONG);
    await miss();
    await locks.forceRelease("a", { token });
  },
};

async function setUpLeftover(setUp, leave, index) {
  const scene = await setUp(QUORUM);
  const site = scene.sites[index];
  const call = scene.invoke(({ locks }) => leave(locks, () => sleep(200).then(() => takeDown(site))));
  await call.result;
  await scene.clock.pass(200);
  call.kill();
  await scene.clock.pass(SECOND);
  site.heal();
  expect(await holdersOf(site.locks(), "a"), "the leftover").toHaveLength(1);
  return scene;
}

/** Gives, for each waiter in the order of entry, how long the lock had stood free before it. */
async function idleMsBefore({ invoke, clock }, waiters, wait) {
  const idleMs = [];
  let freeSince = clock.now();
  async function work() {
    expect(freeSince, "nobody else is inside").toBeDefined();
    idleMs.push(clock.now() - freeSince);
    freeSince = undefined;
    await sleep(100);
    freeSince = clock.now();
  }
  const calls = range(waiters).map(() => invoke(({ locks }) => locks.withLock("a", work, { wait })));
  expect(await Promise.all(calls.map(outcomeOf)), "errors").toEqual(calls.map(() => undefined));
  return idleMs;
}

describe.each([0, 1, 2])("when database %i has", (index) => {
  test.each(Object.entries(LEFTOVERS))("%s, a waiter enters within 2 s, and so does each of several", async (_, leave) => {
    const scene = await setUpLeftover(setUpWorker, leave, index);
    for (const waiters of [1, 4]) {
      const idleMs = await idleMsBefore(scene, waiters, "10s");
      expect.soft(Math.max(...idleMs), `idle ms with ${waiters}`).toBeLessThanOrEqual(2 * SECOND);
    }
  });

  test.each([
    ["a Worker", setUpWorker, 1],
    ["Node.js", setUpProcess, 4],
  ])("a leftover, a wait of 5 minutes on %s is as short", async (_, setUp, waiters) => {
    const scene = await setUpLeftover(setUp, LEFTOVERS["a ticket whose resume it missed"], index);
    expect(Math.max(...(await idleMsBefore(scene, waiters, "5min"))), "idle ms").toBeLessThanOrEqual(2 * SECOND);
  });

  test("a leftover, a caller that does not wait gets the lock", async () => {
    const { invoke } = await setUpLeftover(setUpWorker, LEFTOVERS["a ticket whose resume it missed"], index);
    const call = invoke(({ locks }) => locks.tryWithLock("a", () => "entered"));
    expect(await call.result).toMatchObject({ value: "entered" });
  });

  test("a leftover, one that was waiting for the real holder enters within 2 s of its release", async () => {
    const { invoke, sites, clock } = await setUpProcess(QUORUM);
    const holder = invoke(async ({ locks }) => {
      const lease = await locks.acquire("a", LONG);
      await sleep(3 * SECOND);
      sites[index].harm("release", unavailable, Infinity);
      await lease.release();
      return clock.now();
    });
    await clock.pass(SECOND);
    const waiter = invoke(({ locks }) => locks.withLock("a", clock.now, { wait: "30s" }));
    const freedAt = await holder.result;
    holder.kill();
    sites[index].heal();
    expect((await waiter.result) - freedAt, "idle ms").toBeLessThanOrEqual(2 * SECOND);
  });
});

test.each([0, 1, 2])("a ticket made straight after the acquire resumes without database %i", async (index) => {
  const { invoke, sites, clock } = await setUpWorker(QUORUM);
  const ticket = await invoke(async ({ locks }) => (await locks.acquire("a")).handOff()).result;
  await clock.pass(SECOND);
  takeDown(sites[index]);
  expect(await outcomeOf(invoke(({ locks }) => locks.resume(ticket, () => "resumed")))).toBe("resumed");
});

test.each([0, 1, 2])("a hold that is restored on database %i keeps its label", async (index) => {
  const { invoke, sites } = await setUpWorker(QUORUM);
  const label = "nightly | report, 100% {é}";
  const call = invoke(async ({ locks }) => {
    const lease = await locks.acquire("a", { label });
    await sleep(SECOND);
    await sites[index].command("FLUSHALL");
    await lease.checkpoint();
    await sleep(SECOND);
  });
  await call.result;
  expect(await holdersOf(sites[index].locks(), "a")).toMatchObject([{ label }]);
});
