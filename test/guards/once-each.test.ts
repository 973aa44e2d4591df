import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, hang, loseReply, loseRequest, unavailable } from "../support/faults.js";
import { failure, invalid, RUNNING, range, sleep, UNAVAILABLE } from "../support/helpers.js";

const keysOf = (count) => range(count).map((index) => `message:${index}`);
const statusesOf = (results) => results.map(({ status }) => status);

test("100 quick keys run in order for a few requests, on the records of `once`", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  const ran = [];
  const results = await locks.onceEach(keysOf(100), (key) => sleep(30, ran.push(key)));
  expect(results).toEqual(range(100).map((index) => ({ status: "ran", value: index + 1 })));
  expect(ran).toEqual(keysOf(100));
  expect(site.requests.length).toBeLessThanOrEqual(6);
  expect(await locks.once("message:99", expect.unreachable)).toEqual({ status: "replayed", value: 100 });
});

test("each key gets its own result, a throw frees only its key, and a repeated key runs once", async () => {
  const { locks } = await setUpSimulated();
  await locks.once("old", () => new Date(5));
  locks.once("running", hang);
  await sleep(10);
  const error = new Error("no such customer");
  const ran = [];
  const work = (key) => (ran.push(key) && key === "bad" ? Promise.reject(error) : "sent");
  expect(await locks.onceEach(["new", "old", "bad", "running", "new", "bad", ["list", 1]], work)).toEqual([
    { status: "ran", value: "sent" },
    { status: "replayed", value: new Date(5) },
    { status: "failed", error },
    RUNNING,
    { status: "replayed", value: "sent" },
    { status: "failed", error },
    { status: "ran", value: "sent" },
  ]);
  expect(ran).toEqual(["new", "bad", ["list", 1]]);
  expect(statusesOf(await locks.onceEach(["bad", "new"], () => 1))).toEqual(["ran", "replayed"]);
  expect(await locks.onceEach([], expect.unreachable)).toEqual([]);
});

test("`concurrency` keys run at a time, and overlapping batches run each key once", async () => {
  const { locks } = await setUpSimulated();
  const [ran, counts] = [[], { now: 0, most: 0 }];
  async function work(key) {
    counts.most = Math.max(counts.most, ++counts.now);
    await sleep(5, ran.push(key));
    counts.now--;
  }
  await locks.onceEach(keysOf(12), work, { concurrency: "3" });
  expect(counts.most).toBe(3);
  await Promise.all([keysOf(130), keysOf(130).reverse()].map((keys) => locks.onceEach(keys, work)));
  expect(ran.sort()).toEqual(keysOf(130).sort());
});

test("finished work is recorded within about a second, while a later key is still running", async () => {
  const { locks } = await setUpSimulated();
  locks.onceEach(keysOf(3), (key) => (key === "message:2" ? hang() : "sent"));
  await sleep(1100);
  expect(statusesOf(await Promise.all(keysOf(3).map((key) => locks.peek(key))))).toEqual([
    "done",
    "done",
    "running",
  ]);
});

test("pending claims are renewed together, and one that was lost never starts", async () => {
  const { site, locks } = await setUpSimulated();
  async function work(key) {
    if (key !== "message:0") return key;
    await locks.forceRelease("message:5", { token: (await locks.peek("message:5")).token, kind: "once" });
    return sleep(65_000, key);
  }
  const results = await locks.onceEach(keysOf(20), work, { isDone: () => true });
  expect(results[5]).toMatchObject({ status: "failed", error: { name: "LeaseLostError", reason: "forced" } });
  expect(statusesOf(results.toSpliced(5, 1))).toEqual(Array(19).fill("ran"));
  expect(site.count("extend")).toBeLessThan(6);
});

test("keys that wait for another batch poll together", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  locks.onceEach(keysOf(20), (key) => key === "message:0" && sleep(8000));
  await sleep(100);
  const results = await locks.onceEach(keysOf(20), expect.unreachable, { wait: "10s" });
  expect(statusesOf(results)).toEqual(Array(20).fill("replayed"));
  expect(site.requests.length).toBeLessThan(20);
});

test("a batch may take longer than `maxHold`", async () => {
  const { locks } = await setUpSimulated({ ttl: "3s", maxHold: "10s" });
  const ran = [];
  const results = await locks.onceEach(keysOf(8), (key) => sleep(3000, ran.push(key)));
  expect(statusesOf(results)).toEqual(Array(8).fill("ran"));
  expect(ran).toEqual(keysOf(8));
});

test("an abort frees the keys that have not started, whatever `isDone` says", async () => {
  const { locks } = await setUpSimulated();
  const options = { signal: AbortSignal.timeout(150), isDone: () => true };
  expect(statusesOf(await locks.onceEach(keysOf(3), () => sleep(100), options))).toEqual([
    "ran",
    "ran",
    "failed",
  ]);
  expect(await locks.peek("message:2")).toEqual({ status: "absent" });
});

test.each([loseRequest, loseReply, deliverTwice])("claims and records survive $name", async (fault) => {
  const { site, locks } = await setUpSimulated();
  site.harm("claim", fault);
  const work = (key) => (key === "message:0" && site.harm("complete", fault)) || key;
  expect(statusesOf(await locks.onceEach(keysOf(5), work))).toEqual(Array(5).fill("ran"));
  expect(await locks.onceEach(keysOf(5), expect.unreachable)).toEqual(
    keysOf(5).map((value) => ({ status: "replayed", value })),
  );
});

test("with Redis down nothing starts, and work that ends in an outage is recorded after it in few requests", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("*", unavailable, Infinity);
  expect(await failure(locks.onceEach(keysOf(30), expect.unreachable))).toMatchObject(UNAVAILABLE);
  expect(site.requests.length).toBeLessThan(12);

  await site.reset();
  await locks.onceEach(keysOf(30), (key) => key === "message:0" && site.harm("*", unavailable, Infinity));
  await sleep(8000).then(site.heal);
  await sleep(20_000);
  expect(site.requests.length).toBeLessThan(30);
  expect(await locks.peek("message:29")).toMatchObject({ status: "done" });
});

test("large values go out and come back in parts, under Upstash's 10 MB", async () => {
  const { site, locks } = await setUpSimulated({ timeout: "1min" });
  const value = '"'.repeat(500_000);
  await locks.onceEach(keysOf(6), () => value);
  expect(Math.max(...site.commands.map((command) => JSON.stringify(command).length))).toBeLessThan(5_000_000);
  const replays = await locks.onceEach(keysOf(6), expect.unreachable);
  expect(replays.map((replay) => replay.value === value)).toEqual(Array(6).fill(true));
});

test("misuse is refused by name, before any request", async () => {
  const { site, locks } = await setUpSimulated();
  const cases = [
    ["keys", "a"],
    ["keys", keysOf(10_001)],
    ["concurrency", ["a"], { concurrency: 0 }],
    ["remember", ["a"], { remember: 5 }],
  ];
  for (const [argument, keys, options] of cases)
    expect(await failure(locks.onceEach(keys, () => 1, options))).toMatchObject(invalid(argument));
  expect(site.requests).toEqual([]);
});
