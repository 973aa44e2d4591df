/** What a long hold costs on a Worker, and how long it stays in the way if its holder is killed. */
import { timerHeartbeat } from "edgelock";
import { describe, expect, test } from "vitest";
import { hang } from "../support/faults.js";
import { holdersOf, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, outcomeOf, QUORUM, SECOND } from "./scenes.js";

const holdFor =
  (ms, options, name = "a") =>
  ({ locks }) =>
    locks.withLock(name, () => sleep(ms, "done"), options);

/** The most time that Redis gave the lock's holder, over a look every `stepMs`. */
async function longestLeaseMs(outsider, forMs, stepMs) {
  let longestMs = 0;
  for (const _ of range(forMs / stepMs)) {
    const [holder] = await sleep(stepMs).then(() => holdersOf(outsider, "a"));
    longestMs = Math.max(longestMs, holder?.remainingMs ?? 0);
  }
  return longestMs;
}

describe("on defaults, with 50 subrequests", () => {
  test.each([
    { workMs: 9 * MINUTE, fetches: 0 },
    { workMs: 200 * SECOND, fetches: 30 },
  ])("once records $workMs ms of work with $fetches fetches of its own", async ({ workMs, fetches }) => {
    const { invoke, outsider } = await setUpWorker();
    const call = invoke(({ locks, fetchFor }) =>
      locks.once("k", async () => {
        for (const _ of range(fetches)) await fetchFor(10);
        return sleep(workMs, "first");
      }),
    );
    expect(await outcomeOf(call)).toEqual({ status: "ran", value: "first" });
    expect(call.requests - fetches, "requests").toBeLessThanOrEqual(16);
    expect(await outsider.once("k", () => "again")).toEqual({ status: "replayed", value: "first" });
  });

  test("withLock around 14 minutes takes 16 requests", async () => {
    const { invoke, outsider } = await setUpWorker();
    const call = invoke(holdFor(14 * MINUTE));
    expect(await outcomeOf(call)).toBe("done");
    expect(call.requests, "requests").toBeLessThanOrEqual(16);
    expect(await holdersOf(outsider, "a")).toEqual([]);
  });

  test("10 minutes fit on a quorum of three, with the release on each database", async () => {
    const { invoke, sites, clock } = await setUpWorker(QUORUM);
    const call = invoke(holdFor(10 * MINUTE));
    expect(await outcomeOf(call)).toBe("done");
    await clock.pass(SECOND);
    expect(call.requests, "requests").toBeLessThanOrEqual(50);
    for (const site of sites) expect(await holdersOf(site.locks(), "a")).toEqual([]);
  });

  test("a client counts nothing from one invocation to the next", async () => {
    const { invoke } = await setUpWorker();
    const costs = new Set();
    for (const _ of range(6)) {
      const call = invoke(holdFor(5 * MINUTE));
      expect(await outcomeOf(call)).toBe("done");
      costs.add(call.requests);
    }
    expect([...costs], "different costs").toHaveLength(1);
  });

  test("a killed holder's lock is free within 60 s, or half the time that it had held", async () => {
    const { invoke, outsider, clock } = await setUpWorker();
    async function killAt(ageS) {
      const [name, ageMs] = [`held ${ageS} s`, ageS * SECOND];
      const call = invoke(({ locks }) => locks.withLock(name, hang));
      await clock.pass(ageMs);
      call.kill();
      expect(await holdersOf(outsider, name), `${name}: holders as it is killed`).toHaveLength(1);
      await clock.pass(Math.max(MINUTE, ageMs / 2));
      expect(await holdersOf(outsider, name), `${name}: holders at the limit`).toEqual([]);
    }
    await Promise.all([1, 20, 45, 70, 100, 125, 180, 300, 480, 720, 880].map(killAt));
  });

  test("that holds at the worst ages, which are straight after each renewal", async () => {
    const { invoke, site, outsider, clock } = await setUpWorker();
    const began = clock.now();
    const shares = [];
    async function measure(forward) {
      const response = await forward();
      const allowedMs = Math.max(MINUTE, (clock.now() - began) / 2);
      shares.push((await holdersOf(outsider, "a"))[0].remainingMs / allowedMs);
      return response;
    }
    site.harm("extend", measure, Infinity);
    await invoke(holdFor(14 * MINUTE)).result;
    expect(shares).not.toEqual([]);
    expect(Math.max(...shares), "the lease as a share of what is allowed").toBeLessThanOrEqual(1);
  });
});

describe("a chosen ttl", () => {
  test.each(["10s", "30s"])("of %s is never lengthened, and leaves a request for the record", async (ttl) => {
    const { invoke, outsider, clock } = await setUpWorker();
    const call = invoke(({ locks }) => locks.once("k", () => sleep(14 * MINUTE, "first"), { ttl }));
    for (const _ of range(27)) {
      await clock.pass(31 * SECOND);
      const { remainingMs = 0 } = await outsider.peek("k");
      expect(remainingMs).toBeLessThanOrEqual(Number.parseInt(ttl, 10) * SECOND);
    }
    await outcomeOf(call);
    expect(call.requests, "requests").toBeLessThanOrEqual(50);
    expect(await outsider.once("k", () => "again")).toEqual({ status: "replayed", value: "first" });
  });

  test.each([
    ["one database", {}],
    ["a quorum", QUORUM],
  ])(
    "is never lengthened by a heartbeat on %s, which leaves a request for the release",
    async (_, options) => {
      const { invoke, outsider, sites, clock } = await setUpWorker(options);
      const call = invoke(holdFor(5 * MINUTE, { ttl: "6s", heartbeat: timerHeartbeat() }));
      expect(await longestLeaseMs(outsider, 2 * MINUTE, 5 * SECOND), "lease").toBeLessThanOrEqual(6 * SECOND);
      expect(await outcomeOf(call)).toMatch(/^LeaseLostError/);
      await clock.pass(SECOND);
      expect(call.requests, "requests").toBeLessThanOrEqual(50);
      for (const site of sites) expect(site.count("release"), "releases").toBe(1);
    },
  );
});

test.each([
  [
    "a Worker with raised subrequests",
    () => setUpWorker({ subrequests: 10_000, limits: { subrequests: 10_000 } }),
  ],
  ["Node.js", setUpProcess],
])("on %s a default lease stays at 30 s", async (_, setUp) => {
  const { invoke, outsider } = await setUp();
  const call = invoke(holdFor(14 * MINUTE));
  expect(await longestLeaseMs(outsider, 13 * MINUTE, 26 * SECOND), "lease").toBeLessThanOrEqual(30 * SECOND);
  expect(await outcomeOf(call)).toBe("done");
});

test("subrequests is also obeyed away from Workers", async () => {
  const { invoke } = await setUpProcess({ subrequests: 50 });
  const call = invoke(holdFor(14 * MINUTE));
  expect(await outcomeOf(call)).toBe("done");
  expect(call.requests, "requests").toBeLessThanOrEqual(16);
});
