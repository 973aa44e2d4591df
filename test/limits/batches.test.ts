/** `onceEach` within a Worker's subrequests and connections. */
import { describe, expect, test } from "vitest";
import { range, sleep } from "../support/helpers.js";
import { setUpWorker } from "../support/simulated-platform.js";
import { MINUTE, OUTAGES, outage, SECOND, statusesOf } from "./scenes.js";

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

describe.each(OUTAGES)("a %s outage in the middle of a batch", (_, fault) => {
  /** Gives what the batch said, and the items whose work had finished and ran again afterwards. */
  async function through({ itemMs = SECOND, concurrency = 1, fromMs, forMs }) {
    const { invoke, site, outsider, clock } = await setUpWorker();
    const [keys, finished] = [keysOf(100), []];
    const work = (key) => sleep(itemMs).then(() => finished.push(key));
    const call = invoke(({ locks }) => locks.onceEach(keys, work, { concurrency }));
    await clock.pass(fromMs);
    await outage(site, forMs, fault);
    const statuses = statusesOf(await call.result);
    await clock.pass(15 * MINUTE);
    const repeated = [];
    await outsider.onceEach(finished, (key) => repeated.push(key));
    return { statuses, repeated };
  }

  test.each([
    { itemMs: 100, fromMs: 3 * SECOND },
    { fromMs: 15 * SECOND },
    { fromMs: 30 * SECOND },
    { concurrency: 20, fromMs: 1500 },
  ])("of 10 s costs no item, with %j", async (scene) => {
    expect(await through({ ...scene, forMs: 10 * SECOND })).toEqual({ statuses: { ran: 100 }, repeated: [] });
  });

  test("of 90 s leaves the subrequests to record what had finished", async () => {
    expect((await through({ fromMs: 45 * SECOND, forMs: 90 * SECOND })).repeated).toEqual([]);
  });
});
