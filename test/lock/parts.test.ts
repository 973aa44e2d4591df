/** Parts of a call's work that are reached in unusual ways. */
import { expect, test } from "vitest";
import { failure, holdersOf, RUNNING, sleep } from "../support/helpers.js";
import { setUpProcess } from "../support/simulated-platform.js";

test.each([
  ["succeeds", "replayed", () => sleep(1000)],
  ["fails", "ran", () => sleep(1000).then(() => Promise.reject(new Error("failed")))],
])("background work under an `acquire` is the enclosing guard's too, when it %s", async (_, status, work) => {
  const { invoke, outsider, clock } = await setUpProcess();
  await invoke(({ locks }) =>
    locks.once("k", async () => {
      const lease = await locks.acquire("a");
      lease.holdUntil(work());
    }),
  ).result;
  expect(await outsider.once("k", () => {})).toEqual(RUNNING);
  await clock.pass(2000);
  expect((await outsider.once("k", () => {})).status).toBe(status);
  expect(await holdersOf(outsider, "a"), "the lease outlives the guard").toHaveLength(1);
});

test("a generator keeps its lock while a consumer that asks ahead waits for a slow item", async () => {
  const { outsider: locks } = await setUpProcess();
  const items = await locks.withLock("a", async function* () {
    yield "quick";
    yield await sleep(120_000, "slow");
  });
  const taken = await Promise.all([items.next(), items.next()]);
  expect(taken.map(({ value }) => value)).toEqual(["quick", "slow"]);
});

test("a hand-written generator that throws at once frees its lock", async () => {
  const { outsider: locks } = await setUpProcess();
  const fail = () => {
    throw new Error("failed");
  };
  const source = { next: fail, return: fail, throw: fail, [Symbol.asyncIterator]: () => source };
  const items = await locks.withLock("a", () => source);
  expect(await failure(items.next())).toMatchObject({ message: "failed" });
  expect(await holdersOf(locks, "a")).toEqual([]);
});
