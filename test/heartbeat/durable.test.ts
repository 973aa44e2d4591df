import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { holdersOf, sleep, untilFree } from "../support/helpers.js";
import { openSite } from "../support/site.js";

let site;
let worker;
const hold = async (order) =>
  (await fetch(worker.url, { method: "POST", body: JSON.stringify(order) })).json();

beforeAll(async () => {
  site = await openSite();
  worker = await startWorker(new URL("fixtures/holder-worker.ts", import.meta.url), {
    bindings: site.env,
    durableObjects: { HEARTBEAT: { className: "WatchedObject", useSQLite: true } },
  });
});
beforeEach(() => site.reset());
afterAll(() => Promise.all([worker.close(), site.close()]));

test("a job five times its ttl spends no request on renewals, and leaves nothing in the object", async () => {
  expect(await hold({ ttl: "3s", workMs: 15_000 })).toEqual({
    outcome: "finished",
    ownRequests: 2,
    streams: 1,
    stored: { keys: 0, alarm: null },
    timers: 0,
  });
  expect(site.count("extend")).toBeGreaterThan(10);
  const requests = site.requests.length;
  await sleep(2000);
  expect(site.requests).toHaveLength(requests);
});

test("a crash of the object mid-hold is survived", async () => {
  expect(await hold({ ttl: "3s", workMs: 5000, crashes: true })).toMatchObject({
    outcome: "finished",
    streams: 2,
  });
});

test("an invocation that ends without releasing frees the lock within two ttls", async () => {
  const { token } = await hold({ ttl: "3s", forgets: true });
  expect(await holdersOf(site.locks(), "a")).toMatchObject([{ token }]);
  await sleep(6000);
  expect(await holdersOf(site.locks(), "a")).toEqual([]);
});

test("an object under another prefix is refused before the work, and the lock is released", async () => {
  const { outcome } = await hold({ prefix: "other", workMs: 60_000 });
  expect(outcome).toMatch(/^HeartbeatError: .*EDGELOCK_PREFIX/);
  await untilFree(site.locks({ prefix: "other" }), "a");
});
