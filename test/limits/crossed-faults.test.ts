/** One lost or late request, at the moment when a call is saving requests or changing hands. */
import { expect, test } from "vitest";
import { unavailable } from "../support/faults.js";
import { BUSY, failure, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, QUORUM, SECOND, statusesOf, takeDown } from "./scenes.js";

test("a waiter that sleeps long behind a load rides out a lost poll", async () => {
  const { invoke, site, outsider, clock } = await setUpWorker();
  const options = { cacheFor: "1h" };
  outsider.singleFlight("k", () => sleep(6 * MINUTE, "loaded"), options);
  await clock.pass(SECOND);
  const waiter = invoke(({ locks }) => locks.singleFlight("k", () => "loaded again", options));
  await clock.pass(4 * MINUTE);
  site.harm("claim", unavailable);
  expect(await waiter.result).toBe("loaded");
});

test("a batch's record is tried again, though it shares its request with a renewal", async () => {
  const { invoke, site, outsider } = await setUpProcess();
  const large = "x".repeat(100_000);
  async function work(key, lease) {
    if (key === "slow") return sleep(20 * SECOND);
    // Ends between the other item's renewal being due and being sent.
    await sleep(lease.remainingMs() - 12 * SECOND + 2);
    site.harm("complete", unavailable);
    return large;
  }
  const { result } = invoke(({ locks }) => locks.onceEach(["slow", "large"], work, { concurrency: 2 }));
  expect(statusesOf(await result)).toEqual({ ran: 2 });
  expect((await outsider.once("large", work)).status).toBe("replayed");
});

test("a duplicate that meets a ticket on its way back to a quorum does not spend it", async () => {
  const { sites, outsider: locks, clock } = await setUpProcess(QUORUM);
  takeDown(sites[2]);
  const ticket = await (await locks.acquire("a")).handOff({ ttl: "10min" });
  sites[1].harm("giveBack", (forward) => sleep(SECOND).then(forward));
  const first = failure(locks.resume(ticket, () => Promise.reject(new Error("failed"))));
  await clock.pass(SECOND / 2);
  expect(await failure(locks.resume(ticket, () => "duplicate"))).toMatchObject(BUSY);
  await first;
  expect(await locks.resume(ticket, () => "retried")).toBe("retried");
});

test("a ticket that a quorum's first database did not get back works at once", async () => {
  const { sites, outsider: locks } = await setUpProcess(QUORUM);
  const ticket = await (await locks.acquire("a", { ttl: "10min" })).handOff({ ttl: "1min" });
  sites[0].harm("giveBack", unavailable, Infinity);
  await failure(locks.resume(ticket, () => Promise.reject(new Error("failed"))));
  const duplicate = await locks.resume(ticket, () => failure(locks.resume(ticket, () => "duplicate")));
  expect(duplicate).toMatchObject(BUSY);
});

test("a batch whose replays each fill a reply keeps the subrequests to record what it ran", async () => {
  const { invoke, outsider } = await setUpWorker({ subrequests: 10, limits: { subrequests: 10 } });
  const keys = range(100).map((index) => `key ${index}`);
  // A reply is full after 4 MB, so it takes 7 requests to get past these.
  await outsider.onceEach(keys.slice(1, 28), () => "x".repeat(750_000));
  const call = invoke(({ locks }) => locks.onceEach(keys, () => sleep(SECOND)));
  const results = await call.result;
  expect(statusesOf(results)).toEqual({ ran: 73, replayed: 27 });
  expect(statusesOf(await outsider.onceEach(keys, () => "again"))).toEqual({ replayed: 100 });
});
