/** What a long wait costs on a Worker, and what a waiter that sleeps for minutes must still find. */
import { latch } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { hang } from "../support/faults.js";
import { failure, holdersOf, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, OUTAGES, outcomeOf, QUORUM, SECOND, statusesOf, takeDown, tally } from "./scenes.js";

const enter =
  (options) =>
  ({ locks }) =>
    locks.withLock("a", () => "entered", options);

describe("a wait takes at most 30 requests", () => {
  test.each(["10s", "1min", "5min", "15min"])("when %s pass in vain", async (wait) => {
    const { invoke, outsider } = await setUpWorker();
    await outsider.acquire("a", { ttl: "1h" });
    const waiter = invoke(enter({ wait }));
    expect.soft(await outcomeOf(waiter)).toMatch(/^LockBusyError/);
    expect(waiter.requests, "requests").toBeLessThanOrEqual(30);
  });

  test.each([
    ["a lock", {}, {}],
    ["a fair lock", {}, { fair: true }],
    ["a semaphore", {}, { limit: 1 }],
    ["a quorum's lock", QUORUM, {}],
  ])("for %s that is renewed for 9 minutes", async (_, databases, options) => {
    const { invoke, clock } = await setUpWorker(databases);
    invoke(({ locks }) => locks.withLock("a", () => sleep(9 * MINUTE), options));
    await clock.pass(SECOND);
    const requestsSoFar = () => waiter.requests;
    const waiter = invoke(({ locks }) => locks.withLock("a", requestsSoFar, { wait: "15min", ...options }));
    expect(await waiter.result, "requests").toBeLessThanOrEqual(30);
  });

  test("for a latch", async () => {
    const { invoke, outsider, clock } = await setUpWorker();
    const waiter = invoke(({ locks }) => latch(locks, "a", { count: 1 }).wait({ wait: "15min" }));
    await clock.pass(14 * MINUTE);
    await latch(outsider, "a", { count: 1 }).countDown("only");
    expect.soft(await outcomeOf(waiter)).toBeUndefined();
    expect(waiter.requests, "requests").toBeLessThanOrEqual(30);
  });

  test.each(OUTAGES)("when Redis is %s from its first second on", async (_, fault) => {
    const { invoke, site, outsider, clock } = await setUpWorker();
    await outsider.acquire("a", { ttl: "1h" });
    const waiter = invoke(enter({ wait: "15min" }));
    await clock.pass(SECOND);
    takeDown(site, fault);
    expect.soft(await outcomeOf(waiter)).toBe("RedisUnavailableError: unreachable");
    expect(waiter.requests, "requests").toBeLessThanOrEqual(30);
  });

  test("for the keys of a batch that another is running", async () => {
    const { invoke, clock } = await setUpWorker();
    const keys = range(10).map(String);
    invoke(({ locks }) => locks.onceEach(keys, (key) => sleep(MINUTE, key)));
    await clock.pass(SECOND);
    const waiter = invoke(({ locks }) => locks.onceEach(keys, () => "again", { wait: "15min" }));
    expect.soft(statusesOf(await waiter.result)).toEqual({ replayed: 10 });
    expect(waiter.requests, "requests").toBeLessThanOrEqual(30);
  });

  test("and leaves enough for a long hold after it", async () => {
    const { invoke, outsider } = await setUpWorker();
    await outsider.acquire("a", { ttl: "14min" });
    const call = invoke(({ locks }) =>
      locks.withLock("a", () => sleep(14 * MINUTE, "done"), { wait: "15min" }),
    );
    expect(await outcomeOf(call)).toBe("done");
    expect(call.requests, "requests with the hold").toBeLessThanOrEqual(50);
    expect(await holdersOf(outsider, "a")).toEqual([]);
  });
});

test.each([
  [
    "a Worker with raised subrequests",
    () => setUpWorker({ subrequests: 10_000, limits: { subrequests: 10_000 } }),
  ],
  ["Node.js", setUpProcess],
])("on %s a long wait still polls promptly", async (_, setUp) => {
  const { invoke, outsider, clock } = await setUp();
  const lease = await outsider.acquire("a", { ttl: "1h" });
  const waiter = invoke(enter({ wait: "15min" }));
  await clock.pass(4 * MINUTE);
  await lease.release();
  const freedAt = clock.now();
  await waiter.result;
  expect(clock.now() - freedAt, "ms for which the lock stood free").toBeLessThanOrEqual(6 * SECOND);
});

describe.each([4, 13])("behind a run of %i minutes", (minutes) => {
  const slowly = () => sleep(minutes * MINUTE, "first");

  /** Makes the same call twice, a moment apart, and gives what the second got. */
  async function secondOf(call) {
    const { invoke, clock } = await setUpWorker();
    invoke(({ locks }) => call(locks, slowly));
    await clock.pass(5 * SECOND);
    const waiter = invoke(({ locks }) => call(locks, () => "second"));
    const outcome = await outcomeOf(waiter);
    expect.soft(waiter.requests, "requests").toBeLessThanOrEqual(30);
    return outcome;
  }

  test("singleFlight gets a result that is hardly cached", async () => {
    expect(await secondOf((locks, load) => locks.singleFlight("k", load, { cacheFor: "1s" }))).toBe("first");
  });

  test("once gets a result that is hardly remembered", async () => {
    const outcome = await secondOf((locks, work) => locks.once("k", work, { remember: "1s", wait: "15min" }));
    expect(outcome).toEqual({ status: "replayed", value: "first" });
  });

  test("debounce runs afterwards", async () => {
    const outcome = await secondOf((locks, work) => locks.debounce("k", work, { quietFor: "1s" }));
    expect(outcome).toEqual({ status: "ran", value: "second" });
  });

  test("of several debounced calls one runs, and the others learn of it", async () => {
    const { invoke, clock } = await setUpWorker();
    const debounced = (work) => invoke(({ locks }) => locks.debounce("k", work, { quietFor: "1s" }));
    debounced(slowly);
    const waiters = [];
    for (const gapS of [5, 17, 41]) {
      await clock.pass(gapS * SECOND);
      waiters.push(debounced(() => "later"));
    }
    expect(statusesOf(await Promise.all(waiters.map(outcomeOf)))).toEqual({ ran: 1, superseded: 2 });
  });
});

test.each([
  ["a load", (locks, key, work) => locks.singleFlight(key, work, { cacheFor: "1min" }), 2],
  // The first run began before the others called, so it is not a try of theirs.
  ["a debounced run", (locks, key, work) => locks.debounce(key, work, { quietFor: "1s" }), 3],
])("%s that fails twice is not tried by every waiter, however long they sleep", async (_, call, tries) => {
  const { invoke, clock } = await setUpWorker();
  async function failAfter(minutes) {
    let runs = 0;
    async function work() {
      if (runs++ === 0) await sleep(minutes * MINUTE);
      throw new Error("The origin is down.");
    }
    const calls = [];
    for (const gapS of [5, 17, 41, 0]) {
      calls.push(invoke(({ locks }) => call(locks, `${minutes} minutes`, work)));
      await clock.pass(gapS * SECOND);
    }
    const errors = await Promise.all(calls.map(({ result }) => failure(result)));
    const names = tally(errors.map(({ name }) => name));
    expect.soft(names, `after ${minutes} minutes`).toEqual({ Error: tries, LoadFailedError: 4 - tries });
  }
  await Promise.all([2, 4, 10].map(failAfter));
});

describe("a running result carries retryAfterMs", () => {
  test.each([
    ["once", (locks) => locks.once("k", () => "second")],
    ["once after a wait", (locks) => locks.once("k", () => "second", { wait: "3s" })],
    ["onceEach", async (locks) => (await locks.onceEach(["k"], () => "second"))[0]],
    [
      "a key that onceEach lists twice",
      async (locks) => (await locks.onceEach(["k", "k"], () => "second"))[1],
    ],
  ])("from %s, after which a killed run's key is free", async (_, duplicate) => {
    const { invoke, outsider, clock } = await setUpWorker();
    const first = invoke(({ locks }) => locks.once("k", hang));
    await clock.pass(8 * MINUTE);
    first.kill();
    const answer = await invoke(({ locks }) => duplicate(locks)).result;
    const { remainingMs } = await outsider.peek("k");
    expect(answer).toEqual({ status: "running", retryAfterMs: expect.closeTo(remainingMs, -3) });
    await clock.pass(answer.retryAfterMs - SECOND);
    expect(await outsider.peek("k"), "a second too soon").toMatchObject({ status: "running" });
    await clock.pass(SECOND);
    expect(await outsider.once("k", () => "second")).toEqual({ status: "ran", value: "second" });
  });

  test("from a once inside a run of its own key", async () => {
    const { invoke } = await setUpWorker();
    const call = invoke(({ locks }) => locks.once("k", () => locks.once("k", () => "inner", { wait: 0 })));
    expect((await call.result).value).toEqual({
      status: "running",
      retryAfterMs: expect.closeTo(30 * SECOND, -3),
    });
  });
});
