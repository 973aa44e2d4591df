/** The list of names that hold up their callers, as the console and the command line read it. */
import { createLocks, transaction } from "edgelock";
import { expect, test } from "vitest";
import { clientOf } from "../../src/locks/create-locks.js";
import { inspectWithStuck } from "../../src/survey/inspect-many.js";
import { MINUTE, PLATFORMS, SECOND } from "../limits/scenes.js";
import { setUpSimulated } from "../support/clock.js";
import { hang, loseRequest } from "../support/faults.js";
import { failure, range, sleep } from "../support/helpers.js";
import { setUpWorker } from "../support/simulated-platform.js";

const LIST = "edgelock:stuck:{all}";

const stuckIn = async (locks) =>
  (await inspectWithStuck(clientOf(locks).store.database("test"), [])).locks.map(
    ({ kind, name }) => `${kind} ${name}`,
  );

test("a lock that is free or briefly contended never touches the list", async () => {
  const { site, locks } = await setUpSimulated();
  const first = locks.withLock("a", () => sleep(1500));
  await sleep(100);
  await locks.tryAcquire("a");
  await Promise.all([first, locks.withLock("a", () => {})]);
  await locks.debounce("b", () => {}, { quietFor: "20s" });
  expect(site.commands.flat()).not.toContain(LIST);
});

test.for([
  ["a lock", (locks) => locks.acquire("a {é}", { wait: "1min" }), ["lock a {é}"]],
  ["a multi-lock", (locks) => locks.acquire(["a {é}", "b"], { wait: "1min" }), ["lock a {é}", "lock b"]],
  ["a transaction", (locks) => transaction(locks, "a {é}", hang, { wait: "1min" }), ["lock a {é}"]],
  ["a claim", (locks) => locks.once("k", hang, { wait: "1min" }), ["once k"]],
])("a wait for %s is listed within 7 s", async ([, wait, listed]) => {
  const { locks } = await setUpSimulated();
  await locks.acquire("a {é}", { ttl: "1h" });
  locks.once("k", hang, { ttl: "1h" });
  await sleep(100);
  wait(locks).catch(() => {});
  await sleep(7 * SECOND);
  expect(await stuckIn(locks)).toEqual(listed);
});

test.for(PLATFORMS)(
  "on %s, a name stays listed all through a long wait, and no longer",
  async ([, setUp]) => {
    const { invoke, outsider, site } = await setUp();
    await outsider.acquire("a", { ttl: "1h" });
    const waiter = invoke(({ locks }) => failure(locks.acquire("a", { wait: "10min" })));
    for (const _ of range(30))
      expect(await sleep(19 * SECOND).then(() => stuckIn(outsider))).toEqual(["lock a"]);
    await waiter.result;
    await sleep(MINUTE);
    expect(await site.command("EXISTS", LIST)).toBe(0);
  },
);

test.for([
  ["lock", (locks) => locks.tryAcquire("a")],
  ["once", (locks) => locks.once("a", hang)],
])("of many clients that an old %s turns away, one in 5 s sends a note", async ([kind, ask]) => {
  const { site, locks } = await setUpSimulated();
  await locks.acquire("a", { ttl: "1h" });
  locks.once("a", hang, { ttl: "1h" });
  await sleep(3 * SECOND);
  for (const _ of range(40)) await ask(createLocks({ redis: site.client() })).then(() => sleep(100));
  expect(await stuckIn(locks)).toEqual([`${kind} a`]);
  expect(site.count("noteStuck")).toBeLessThanOrEqual(2);
});

test("the keys of a batch share a request for their notes", async () => {
  const { invoke, outsider } = await setUpWorker();
  const keys = range(20).map((index) => `k:${index}`);
  for (const key of keys) outsider.once(key, hang, { ttl: "1h" });
  await sleep(3 * SECOND);
  const call = invoke(({ locks }) => locks.onceEach(keys, hang));
  await sleep(SECOND);
  expect(await stuckIn(outsider)).toHaveLength(20);
  expect(call.requests).toBe(2);
});

test.for([hang, loseRequest])(
  "a note that meets $name neither delays nor troubles its caller",
  async (fault) => {
    const { site, locks } = await setUpSimulated();
    await locks.acquire("a", { ttl: "1h" });
    await sleep(3 * SECOND);
    site.harm("noteStuck", fault, 2);
    const began = Date.now();
    expect(await failure(locks.acquire("a", { wait: 0 }))).toMatchObject({ name: "LockBusyError" });
    expect(Date.now() - began, "simulated time").toBeLessThan(100);
    await failure(locks.acquire("a", { wait: "10s" }));
    expect(await stuckIn(locks), "a waiter tries again").toEqual(["lock a"]);
    expect(site.events.map(({ type }) => type)).toEqual(["acquired", "busy", "busy"]);
  },
);

test("the list keeps the 1,000 names that would stay longest", async () => {
  const { site, locks } = await setUpSimulated();
  await site.command(
    "ZADD",
    LIST,
    ...range(1000).flatMap((index) => [Date.now() + SECOND, `lock old:${index}`]),
  );
  await locks.acquire("a", { ttl: "1h" });
  await failure(locks.acquire("a", { wait: "4s" }));
  expect(await site.command("ZCARD", LIST)).toBe(1000);
  expect(await stuckIn(locks)).toEqual(["lock a"]);
});
