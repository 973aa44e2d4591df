/** What one database of a quorum holds by itself keeps nobody out, and what it lacks is put back. */
import { describe, expect, test } from "vitest";
import { unavailable } from "../support/faults.js";
import { holdersOf, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { outcomeOf, QUORUM, SECOND, takeDown } from "./scenes.js";

const LONG = { ttl: "10min" };
const ENDINGS = ["release", "handOff", "resume", "forceRelease", "abandon"];

/** Each takes a lock, and gives the function that frees it. A database that misses that keeps a leftover. */
const LEFTOVERS = {
  "a release": async (locks, name) => (await locks.acquire(name, LONG)).release,
  "a reader's release": async (locks, name) => (await locks.acquire(name, { ...LONG, mode: "read" })).release,
  async "a hand-off"(locks, name) {
    const lease = await locks.acquire(name, LONG);
    return async () => locks.resume(await lease.handOff(LONG), () => {});
  },
  async "a resume"(locks, name) {
    const lease = await locks.acquire(name, LONG);
    const ticket = await sleep(200).then(() => lease.handOff(LONG));
    return () => locks.resume(ticket, () => {});
  },
  async "a forced release"(locks, name) {
    const { token } = await locks.acquire(name, LONG);
    return () => locks.forceRelease(name, { token });
  },
};

/** Each has a lock of its own. Those that come early queue behind the real holder, and the others after it. */
const CROWDS = [
  { name: "one early waiter", count: 1, isEarly: true, wait: "15s" },
  { name: "three early waiters", count: 3, isEarly: true, wait: "15s" },
  { name: "a late caller that does not wait", count: 1, wait: 0 },
];
const LATE_CROWDS = [
  { name: "one late waiter", count: 1, wait: "10s" },
  { name: "three late waiters of one invocation", count: 3, wait: "5min", isOneInvocation: true },
  // Each is soon short of subrequests, and then sees a free lock only at its next poll.
  { name: "three late invocations with a long wait", count: 3, wait: "5min", mostIdleMs: 5 * SECOND },
];

/** Gives the longest time for which each crowd's lock stood free on a majority while one of them waited. */
async function longestIdleMs(setUp, take, index, crowds) {
  const { invoke, sites, clock } = await setUp(QUORUM);

  async function letIn({ name, count, wait, isOneInvocation }, freedAt) {
    const stays = [];
    async function work() {
      const from = clock.now();
      stays.push({ from, to: await sleep(100).then(clock.now) });
    }
    const enter = ({ locks }) => locks.withLock(name, work, { wait });
    const together = (scene) => Promise.all(range(count).map(() => enter(scene))).then(() => {});
    const calls = isOneInvocation ? [invoke(together)] : range(count).map(() => invoke(enter));
    expect(await Promise.all(calls.map(outcomeOf)), `${name}: errors`).toEqual(calls.map(() => undefined));
    const starts = [await freedAt, ...stays.map(({ to }) => to)];
    const gaps = stays.map(({ from }, place) => from - starts[place]);
    expect(Math.min(...gaps.slice(1)), `${name}: ms between holders`).toBeGreaterThan(0);
    return Math.max(...gaps);
  }

  async function play(crowd) {
    const holder = invoke(async ({ locks }) => {
      const free = await take(locks, crowd.name);
      await sleep(2 * SECOND).then(free);
      // It dies before it can try the database again.
      holder.kill();
      return clock.now();
    });
    if (crowd.isEarly) return clock.pass(SECOND).then(() => letIn(crowd, holder.result));
    await clock.pass(5 * SECOND);
    expect(await holdersOf(sites[index].locks(), crowd.name), "the leftover").toHaveLength(1);
    return letIn(crowd, clock.now());
  }

  const played = Promise.all(crowds.map(async (crowd) => [crowd, await play(crowd)]));
  played.catch(() => {});
  await clock.pass(1.5 * SECOND);
  for (const script of ENDINGS) sites[index].harm(script, unavailable, Infinity);
  await clock.pass(2 * SECOND);
  sites[index].heal();
  return played;
}

describe.each([0, 1, 2])(
  "a lock that is free on a majority is granted within 2 s, when database %i",
  (index) => {
    test.each(Object.entries(LEFTOVERS))("misses %s", async (_, take) => {
      for (const [{ name }, idleMs] of await longestIdleMs(setUpProcess, take, index, CROWDS)) {
        expect.soft(idleMs, name).toBeLessThanOrEqual(2 * SECOND);
      }
    });

    test("misses a resume, and the callers are Workers that come afterwards", async () => {
      for (const [{ name, mostIdleMs = 2 * SECOND }, idleMs] of await longestIdleMs(
        setUpWorker,
        LEFTOVERS["a resume"],
        index,
        LATE_CROWDS,
      )) {
        expect.soft(idleMs, name).toBeLessThanOrEqual(mostIdleMs);
      }
    });
  },
);

describe.each([0, 1, 2, "none"])("with database %s down, a frugal waiter that is asleep", (index) => {
  test.each(["10s", 0])("keeps no free lock from a caller whose wait is %s", async (wait) => {
    const { invoke, sites, clock } = await setUpWorker(QUORUM);
    const lease = await invoke(({ locks }) => locks.acquire("a", LONG)).result;
    const sleeper = invoke(({ locks }) => locks.withLock("a", () => "entered", { wait: "10min" }));
    await clock.pass(20 * SECOND);
    if (sites[index]) takeDown(sites[index]);
    await invoke(() => lease.release()).result;

    const freedAt = clock.now();
    const caller = invoke(({ locks }) => locks.withLock("a", () => clock.now() - freedAt, { wait }));
    expect(await caller.result).toBeLessThanOrEqual(2 * SECOND);
    expect(await outcomeOf(sleeper)).toBe("entered");
  });
});

test.each([0, 1, 2])(
  "a ticket made straight after the acquire resumes without database %i",
  async (index) => {
    const { invoke, sites, clock } = await setUpWorker(QUORUM);
    const ticket = await invoke(async ({ locks }) => (await locks.acquire("a")).handOff()).result;
    await clock.pass(SECOND);
    takeDown(sites[index]);
    expect(await outcomeOf(invoke(({ locks }) => locks.resume(ticket, () => "resumed")))).toBe("resumed");
  },
);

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
