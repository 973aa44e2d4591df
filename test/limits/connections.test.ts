/** A Worker has six connections, and a seventh fetch waits for one of them. */
import { describe, expect, test } from "vitest";
import { hang } from "../support/faults.js";
import { failure, holdersOf, range } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, outcomeOf, QUORUM, SECOND, takeDown } from "./scenes.js";

/** Work that keeps all six connections busy, with `rounds` fetches on each. */
const busy = (fetchFor, fetchMs, rounds) => async () => {
  await Promise.all(
    range(6).map(async () => {
      for (const _ of range(rounds)) await fetchFor(fetchMs);
    }),
  );
  return "done";
};

describe("work that keeps six fetches busy", () => {
  test.each([5, 9, 14, 25])("keeps its lease when each takes %i s", async (seconds) => {
    const { invoke, outsider } = await setUpWorker({ limits: { subrequests: 200 } });
    const rounds = Math.ceil(70 / seconds);
    const call = invoke(({ locks, fetchFor }) =>
      locks.withLock("a", busy(fetchFor, seconds * SECOND, rounds)),
    );
    expect.soft(await outcomeOf(call)).toBe("done");
    expect(call.requests - 6 * rounds, "requests").toBeLessThanOrEqual(16);
    expect(await holdersOf(outsider, "a")).toEqual([]);
  });

  test("is recorded by once", async () => {
    const { invoke, outsider } = await setUpWorker();
    const call = invoke(({ locks, fetchFor }) => locks.once("k", busy(fetchFor, 14 * SECOND, 5)));
    expect(await outcomeOf(call)).toEqual({ status: "ran", value: "done" });
    expect(await outsider.peek("k")).toMatchObject({ status: "done" });
  });

  test("keeps its lease on a quorum", async () => {
    const { invoke } = await setUpWorker(QUORUM);
    const call = invoke(({ locks, fetchFor }) => locks.withLock("a", busy(fetchFor, 14 * SECOND, 4)));
    expect(await outcomeOf(call)).toBe("done");
  });

  test("is told why it lost the lease, if no connection comes free in time", async () => {
    const { invoke } = await setUpWorker();
    const call = invoke(({ locks, fetchFor }) => locks.withLock("a", busy(fetchFor, 45 * SECOND, 1)));
    const { name, message } = await failure(call.result);
    expect(name).toBe("LeaseLostError");
    expect(message).toMatch(/waits while six others are open/);
    expect(message).toMatch(/Durable Object/);
  });
});

describe("when a database of a quorum hangs", () => {
  const takeLocks =
    (count) =>
    async ({ locks }) => {
      for (const each of range(count)) await locks.withLock(`lock-${each}`, () => {});
      return "done";
    };

  test.each([0, 1, 2])(
    "six locks fit in an invocation, and no request stays open on number %i",
    async (index) => {
      const { invoke, sites, clock } = await setUpWorker(QUORUM);
      takeDown(sites[index], hang);
      const call = invoke(takeLocks(6));
      expect.soft(await outcomeOf(call)).toBe("done");
      await clock.pass(MINUTE);
      expect.soft(call.requests, "requests").toBeLessThanOrEqual(50);
      expect(call).toMatchObject({ connected: 0, queued: 0 });
    },
  );

  test("100 locks on Node.js send it few requests, and leave no socket open", async () => {
    const { invoke, sites, clock } = await setUpProcess(QUORUM);
    takeDown(sites[0], hang);
    const call = invoke(takeLocks(100));
    expect(await outcomeOf(call)).toBe("done");
    await clock.pass(MINUTE);
    expect.soft(call.connected, "open sockets").toBe(0);
    expect(sites[0].requests.length, "requests to it").toBeLessThanOrEqual(100);
  });
});

test("a database that was down is used again once it is back", async () => {
  const { invoke, sites, clock } = await setUpWorker(QUORUM);
  const enter = () => outcomeOf(invoke(({ locks }) => locks.withLock("a", () => "entered")));
  takeDown(sites[0], hang);
  await enter();
  await clock.pass(10 * SECOND);
  sites[0].heal();
  takeDown(sites[1], hang);
  expect(await enter()).toBe("entered");
});

test.each([
  ["an acquire that times out", (locks) => locks.tryAcquire("a")],
  ["an acquire that its caller aborts", (locks) => locks.acquire("a", { signal: AbortSignal.timeout(100) })],
  ["a claim", (locks) => locks.once("k", () => {})],
  ["a batch", (locks) => locks.onceEach(["k"], () => {})],
  ["a listing", (locks) => locks.list()],
])("%s leaves no request open", async (_, send) => {
  const { invoke, site, clock } = await setUpWorker();
  takeDown(site, hang);
  const call = invoke(({ locks }) => send(locks));
  await failure(call.result);
  await clock.pass(MINUTE);
  expect(call).toMatchObject({ connected: 0, queued: 0 });
});

test("a renewal that hangs is aborted when the work ends", async () => {
  const { invoke, site, clock } = await setUpWorker();
  site.harm("extend", hang, Infinity);
  const call = invoke(({ locks }) => locks.withLock("a", () => clock.sleep(27 * SECOND)));
  await call.result;
  await clock.pass(5 * SECOND);
  expect(site.count("extend"), "renewals").toBeGreaterThan(0);
  expect(call.connected, "open requests").toBe(0);
});
