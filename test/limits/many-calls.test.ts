/** Many calls at once share their requests, within a Worker's subrequests and connections. */

import { createLocks, transaction } from "edgelock";
import { inventory } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { hang } from "../support/faults.js";
import { range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, OUTAGES, outage, PLATFORMS, SECOND, statusesOf, takeDown, tally } from "./scenes.js";

const all = (count, call) => Promise.all(range(count).map(call));
const keysOf = (count) => range(count).map((index) => `key ${index}`);

const transfer = (locks, index, workMs) =>
  transaction(locks, [`from ${index}`, `to ${index}`], async (tx) => {
    if (workMs) await sleep(workMs);
    tx.set(`from ${index}`, -1);
    tx.set(`to ${index}`, 1);
    return "committed";
  });

describe.each(PLATFORMS)("on %s", (_, setUp) => {
  test.each([
    ["withLock", (locks, key) => locks.withLock(key, () => key)],
    ["once", async (locks, key) => (await locks.once(key, () => key)).value],
    ["singleFlight", (locks, key) => locks.singleFlight(key, () => key, { cacheFor: "1h" })],
  ])("40 calls of %s take 2 requests", async (_, call) => {
    const { invoke } = await setUp();
    const calls = invoke(({ locks }) => Promise.all(keysOf(40).map((key) => call(locks, key))));
    expect(await calls.result).toEqual(keysOf(40));
    expect(calls.requests).toBe(2);
  });

  test("40 cache hits take 1 request", async () => {
    const { invoke } = await setUp();
    const load = ({ locks }) =>
      all(40, (key) => locks.singleFlight(`k${key}`, () => key, { cacheFor: "1h" }));
    await invoke(load).result;
    const hits = invoke(load);
    expect(await hits.result).toEqual(range(40));
    expect(hits.requests).toBe(1);
  });

  test("a lone call waits for nothing", async () => {
    const { invoke, clock } = await setUp({ roundTripsMs: [20] });
    await invoke(({ locks }) => locks.once("k", () => {})).result;
    expect(clock.now()).toBe(40);
  });
});

describe("on a free Worker", () => {
  test.each([
    { spreadMs: 0, mostRequests: 10 },
    { spreadMs: 5 * SECOND, mostRequests: 20 },
    { spreadMs: 20 * SECOND, mostRequests: 35 },
  ])("50 runs that end over $spreadMs ms are all recorded", async ({ spreadMs, mostRequests }) => {
    const { invoke, outsider } = await setUpWorker();
    const call = invoke(({ locks }) =>
      all(50, (index) => locks.once(`key ${index}`, () => sleep(Math.random() * spreadMs))),
    );
    expect(statusesOf(await call.result)).toEqual({ ran: 50 });
    expect(call.requests, "requests").toBeLessThanOrEqual(mostRequests);
    expect(statusesOf(await outsider.onceEach(keysOf(50), () => {}))).toEqual({ replayed: 50 });
  });

  test("50 runs of 10 minutes renew their claims together", async () => {
    const { invoke, outsider } = await setUpWorker();
    const call = invoke(({ locks }) =>
      all(50, (index) => locks.once(`key ${index}`, () => sleep(10 * MINUTE))),
    );
    expect(statusesOf(await call.result)).toEqual({ ran: 50 });
    expect(statusesOf(await outsider.onceEach(keysOf(50), () => {}))).toEqual({ replayed: 50 });
  });

  test.each(OUTAGES)("50 runs that end during a %s outage of 10 s are all recorded", async (_, fault) => {
    const { invoke, site, outsider, clock } = await setUpWorker();
    invoke(({ locks }) => all(50, (index) => locks.once(`key ${index}`, () => sleep(2000 + index * 100))));
    await clock.pass(SECOND);
    await outage(site, 10 * SECOND, fault);
    await clock.pass(19 * SECOND);
    expect(statusesOf(await outsider.onceEach(keysOf(50), () => {}))).toEqual({ replayed: 50 });
  });

  test.each([0, 40])("50 transfers that take up to %i ms more each all commit", async (stepMs) => {
    const { invoke, outsider } = await setUpWorker();
    const call = invoke(({ locks }) => all(50, (index) => transfer(locks, index, index * stepMs)));
    expect(tally(await call.result)).toEqual({ committed: 50 });
    expect((await outsider.list()).locks).toEqual([]);
  });

  test("calls that first work out a digest still travel together", async () => {
    const { invoke, clock } = await setUpWorker();
    const { digest } = crypto.subtle;
    const realDigest = digest.getMockImplementation();
    let started = 0;
    digest.mockImplementation((...args) => clock.sleep(started++ / 50).then(() => realDigest(...args)));
    const call = invoke(({ locks }) => all(100, (id) => inventory(locks, "gig", { stock: 100 }).reserve(id)));
    expect(statusesOf(await call.result)).toEqual({ reserved: 100 });
    expect(call.requests).toBeLessThanOrEqual(10);
  });

  test("30 waiters for 30 busy locks poll together", async () => {
    const { invoke, outsider } = await setUpWorker();
    await all(30, (index) => outsider.acquire(`lock ${index}`, { ttl: 4000 + index * 100 }));
    const call = invoke(({ locks }) => all(30, (index) => locks.withLock(`lock ${index}`, () => "entered")));
    expect(tally(await call.result)).toEqual({ entered: 30 });
  });

  describe("onceEach of 10 messages with 3 steps each", () => {
    async function consume(concurrency) {
      const { invoke, outsider } = await setUpWorker();
      const finished = [];
      const call = invoke(({ locks }) => {
        async function handle(key) {
          for (const step of range(3)) await locks.once([key, step], () => sleep(Math.random() * 300));
          finished.push(key);
        }
        return locks.onceEach(keysOf(10), handle, { concurrency });
      });
      await call.result;
      const records = await Promise.all(finished.map((key) => outsider.peek(key)));
      return { finished: finished.length, recorded: statusesOf(records).done };
    }

    test("records each message on the next one's request", async () => {
      expect(await consume(1)).toEqual({ finished: 8, recorded: 8 });
    });

    test("finishes them all, ten at a time", async () => {
      expect(await consume(10)).toEqual({ finished: 10, recorded: 10 });
    });
  });

  test("a killed invocation takes no other's call with it", async () => {
    const { invoke } = await setUpWorker();
    const killed = invoke(({ locks }) => locks.withLock("a", () => {}));
    const other = invoke(({ locks }) => locks.withLock("b", () => "entered"));
    killed.kill();
    expect(await other.result).toBe("entered");
    expect(other.requests).toBe(2);
  });
});

describe("on a paid Worker that has left the default of 50", () => {
  const PAID = { limits: { subrequests: 10_000 } };

  test("2,000 transfers all commit", async () => {
    const { invoke } = await setUpWorker(PAID);
    const call = invoke(({ locks }) => all(2000, (index) => transfer(locks, index)));
    expect(tally(await call.result)).toEqual({ committed: 2000 });
  });

  test("a once with 100 steps waits for nothing", async () => {
    const { invoke, clock } = await setUpWorker(PAID);
    const call = invoke(({ locks }) =>
      locks.once("job", async () => {
        for (const step of range(100)) await locks.once(["step", step], () => {});
      }),
    );
    expect((await call.result).status).toBe("ran");
    expect(clock.now(), "202 round trips of 10 ms").toBe(2020);
  });

  test("the steps of a batch's items keep none of its keys from being claimed", async () => {
    const { invoke } = await setUpWorker(PAID);
    const call = invoke(({ locks }) =>
      locks.onceEach(keysOf(120), (key) => locks.once([key, "step"], () => {})),
    );
    expect(statusesOf(await call.result)).toEqual({ ran: 120 });
  });
});

describe("in a process", () => {
  test("2,000 transactions all commit, on few connections", async () => {
    const { invoke, site } = await setUpProcess();
    let mostConnected = 0;
    site.harm(
      "*",
      (forward) => {
        mostConnected = Math.max(mostConnected, call.connected);
        return forward();
      },
      Infinity,
    );
    const call = invoke(({ locks }) => all(2000, (index) => transfer(locks, index)));
    expect(tally(await call.result)).toEqual({ committed: 2000 });
    expect(mostConnected).toBeLessThanOrEqual(14);
  });

  test("requests that each make their own client share a channel", async () => {
    const { invoke, site } = await setUpProcess();
    const calls = range(20).map((index) =>
      invoke(({ redis }) => createLocks({ redis }).withLock(`a${index}`, () => {})),
    );
    await Promise.all(calls.map(({ result }) => result));
    expect(site.requests).toEqual(["acquire", "release"]);
  });

  test("with Redis hung, 5,000 first tries all fail as unavailable within four timeouts", async () => {
    const { invoke, site, clock } = await setUpProcess();
    takeDown(site, hang);
    const call = invoke(({ locks }) =>
      all(5000, (index) => locks.tryAcquire(`a${index}`).catch(({ name }) => name)),
    );
    expect(tally(await call.result)).toEqual({ RedisUnavailableError: 5000 });
    expect(clock.now()).toBeLessThanOrEqual(4 * 2 * SECOND);
  });

  test("a release goes ahead of the tries that are queued", async () => {
    const { invoke, clock } = await setUpProcess({ roundTripsMs: [100] });
    const call = invoke(async ({ locks }) => {
      const lease = await locks.acquire("held");
      const crowd = all(3000, (index) => locks.inspect(`a${index}`));
      const askedAt = await sleep(10).then(clock.now);
      const releasedAt = await lease.release().then(clock.now);
      await crowd;
      return releasedAt - askedAt;
    });
    expect(await call.result).toBe(100);
  });
});
