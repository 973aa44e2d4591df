/** `onceEach` within a Worker's subrequests and connections. */
import { expect, test } from "vitest";
import { range, sleep } from "../support/helpers.js";
import { setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, SECOND, statusesOf } from "./scenes.js";

const keysOf = (count) => range(count).map((index) => `item-${index}`);

test.each([
  { count: 100, itemMs: SECOND },
  { count: 100, itemMs: 30 * SECOND },
  { count: 12, itemMs: 10 * MINUTE },
])("$count items of $itemMs ms are all recorded, in 30 requests", async ({ count, itemMs }) => {
  const { invoke, outsider } = await setUpWorker();
  const call = invoke(({ locks }) => locks.onceEach(keysOf(count), (key) => sleep(itemMs, key)));
  const results = await call.result;
  expect.soft(call.requests, "requests").toBeLessThanOrEqual(30);
  expect.soft(statusesOf(results)).toEqual({ ran: count });
  expect(statusesOf(await outsider.onceEach(keysOf(count), () => "again"))).toEqual({ replayed: count });
});

test("a batch that is killed near its end has recorded most of what it finished", async () => {
  const { invoke, outsider, clock } = await setUpWorker();
  const call = invoke(({ locks }) => locks.onceEach(keysOf(100), (key) => sleep(SECOND, key)));
  await clock.pass(90.5 * SECOND);
  call.kill();
  await clock.pass(60 * SECOND);
  const { ran, replayed } = statusesOf(await outsider.onceEach(keysOf(100), () => "again"));
  expect(ran + replayed, "items that are free or recorded").toBe(100);
  expect(90 - replayed, "finished items that ran again").toBeLessThanOrEqual(30);
});

test("100 items of a 3 s fetch all run, with a concurrency of 20", async () => {
  // The items alone need more than 50.
  const { invoke, outsider } = await setUpWorker({ limits: { subrequests: 130 } });
  const call = invoke(({ locks, fetchFor }) =>
    locks.onceEach(keysOf(100), async () => (await fetchFor(3 * SECOND)).status, { concurrency: 20 }),
  );
  expect.soft(statusesOf(await call.result)).toEqual({ ran: 100 });
  expect.soft(call.requests - 100, "requests").toBeLessThanOrEqual(30);
  expect(statusesOf(await outsider.onceEach(keysOf(100), () => "again"))).toEqual({ replayed: 100 });
});
