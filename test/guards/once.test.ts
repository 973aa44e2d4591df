import { createLocks, timerHeartbeat } from "edgelock";
import { expect, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import {
  answer,
  deliverTwice,
  hang,
  holdBack,
  loseReply,
  loseRequest,
  unavailable,
} from "../support/faults.js";
import {
  aborted,
  failure,
  gate,
  invalid,
  lostBecause,
  RUNNING,
  range,
  sleep,
  UNAVAILABLE,
  until,
} from "../support/helpers.js";
import { setUp } from "../support/site.js";

const never = () => expect.unreachable("the work ran again");
const UNGUARDED = { ttl: 400, heartbeat: false };

test.each([
  0,
  false,
  "",
  "123",
  "null",
  "undefined",
  null,
  undefined,
  1e21,
  "\n\u2028 中文 😀 \ud800",
  [[], {}],
  { a: null },
])("%j comes back exactly, for 2 requests and then 1", async (value) => {
  const { site, locks } = await setUp();
  expect(await locks.once("k", () => value)).toStrictEqual({ status: "ran", value });
  expect(await locks.once("k", never)).toStrictEqual({ status: "replayed", value });
  expect(site.requests).toEqual(["claim", "complete", "claim"]);
});

const cycle = {};
cycle.self = cycle;
test.each([
  ["a Date inside", { at: new Date(5), note: "\n\ud800" }],
  ["a Map of Sets", new Map([[1, new Set(["a"])]])],
  ["a BigInt", 2n ** 70n],
  ["bytes", Uint8Array.of(0, 255)],
  ["a Buffer", Buffer.from("pooled")],
  ["a view of a large buffer", new Uint16Array(2_000_000).fill(7).subarray(1, 3)],
  ["NaN", Number.NaN],
  ["undefined in a list", [undefined]],
  ["a cycle", cycle],
])("%s comes back equal", async (_, value) => {
  const { locks } = await setUp();
  expect((await locks.once("k", () => value)).value).toBe(value);
  expect(await locks.once("k", never)).toStrictEqual({ status: "replayed", value });
});

test.each([
  ["refuses for its size", answer(400, { error: "ERR max request size exceeded" })],
  ["never gets", answer(413, "<html>Too large</html>")],
])("work whose value Redis %s is still recorded", async (_, refusal) => {
  const { site, locks } = await setUpSimulated();
  site.harm("complete", (forward, { body }) => (body.length > 100_000 ? refusal() : forward()), Infinity);
  expect(await locks.once("k", () => "x".repeat(100_000))).toMatchObject({ status: "ran" });
  expect(await sleep(40_000).then(() => locks.once("k", never))).toStrictEqual({ status: "done" });
});

test.each([
  ["over 1 MiB", "é".repeat(600_000)],
  ["a function", () => {}],
  ["an instance of a class", new (class Order {})()],
  ["an error", { error: new Error("inside") }],
  [
    "one that throws when read",
    Object.defineProperty({}, "id", { enumerable: true, get: () => JSON.parse("{") }),
  ],
])("work whose value is %s is still recorded", async (_, value) => {
  const { locks } = await setUp();
  expect((await locks.once("k", () => value)).value === value).toBe(true);
  expect(await locks.once("k", never)).toStrictEqual({ status: "done" });
});

test("duplicates see `running`, or wait for the result together", async () => {
  const { site, locks } = await setUpSimulated();
  const work = gate();
  const first = locks.once("k", () => work.opened, { remember: "1ms" });
  await until(() => expect(site.events).toHaveLength(1));
  expect(await locks.once("k", never)).toStrictEqual(RUNNING);
  expect(await locks.once("k", never, { wait: 100 })).toStrictEqual(RUNNING);

  const polls = site.count("claim");
  const waiters = Promise.all(range(20).map(() => locks.once("k", never, { wait: "30s" })));
  await until(() => expect(site.count("claim")).toBeGreaterThan(polls + 60));
  work.open("paid");
  expect(await first).toEqual({ status: "ran", value: "paid" });
  expect(await waiters).toEqual(Array(20).fill({ status: "replayed", value: "paid" }));
  expect(await locks.once("k", () => "again")).toEqual({ status: "ran", value: "again" });
});

test("a throw frees the key", async () => {
  const { locks } = await setUp();
  const boom = new Error("boom");
  expect(await failure(locks.once("k", () => Promise.reject(boom)))).toBe(boom);
  expect(await locks.once("k", () => 1)).toMatchObject({ status: "ran" });
});

test("a killed run is in flight until its ttl, and then exactly one duplicate runs", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("extend", hang, Infinity);
  locks.once("k", hang, { ttl: "1500ms" });
  await until(() => expect(site.events).toHaveLength(1));
  expect(await locks.once("k", never)).toEqual(RUNNING);
  const retries = await Promise.all(range(10).map(() => locks.once("k", () => 1, { wait: "30s" })));
  expect(retries.map(({ status }) => status).sort()).toEqual(["ran", ...Array(9).fill("replayed")]);
});

test("a long run keeps its claim, under the client's heartbeat if it has one", async () => {
  const start = vi.fn(timerHeartbeat().start);
  const { site } = await setUpSimulated();
  for (const locks of [site.locks(), site.locks({ prefix: "own", heartbeat: { start } })]) {
    const outer = await locks.once("k", () => locks.once("k", never, { wait: "2s" }), { ttl: "900ms" });
    expect(outer).toEqual({ status: "ran", value: RUNNING });
  }
  expect(start).toHaveBeenCalledOnce();
});

test("work that succeeds after its claim lapsed is recorded, even once the record has gone", async () => {
  const { site, locks } = await setUpSimulated();
  const outlive = (then) => async (lease) =>
    aborted(lease.signal)
      .then(() => sleep(50))
      .then(then);
  expect(
    await locks.once(
      "a",
      outlive(() => 1),
      UNGUARDED,
    ),
  ).toEqual({ status: "ran", value: 1 });
  const dropRecord = () => site.command("DEL", "edgelock:once:{b}");
  expect(await locks.once("b", outlive(dropRecord), UNGUARDED)).toEqual({ status: "ran", value: 1 });
  for (const key of ["a", "b"])
    expect(await locks.once(key, never)).toEqual({ status: "replayed", value: 1 });
});

test.each(["succeeds", "throws"])(
  "a displaced run that %s neither overwrites nor frees its successor",
  async (ending) => {
    const { site, locks } = await setUpSimulated();
    const [slow, next] = [gate(), gate()];
    const displaced = failure(locks.once("k", () => slow.opened.then(JSON.parse), UNGUARDED));
    await until(() => expect(site.events).toHaveLength(1));
    const successor = locks.once("k", () => next.opened, { wait: "30s" });
    await until(() => expect(site.events.filter(({ type }) => type === "acquired")).toHaveLength(2));

    slow.open(ending === "succeeds" ? '"stale"' : "{");
    expect(await displaced).toMatchObject(
      ending === "succeeds" ? { ...lostBecause("taken"), result: "stale" } : { name: "SyntaxError" },
    );
    expect(await locks.once("k", never)).toEqual(RUNNING);
    next.open("fresh");
    await successor;
    expect(await locks.once("k", never)).toEqual({ status: "replayed", value: "fresh" });
  },
);

test.each([loseRequest, loseReply, deliverTwice])("a claim and a result survive $name", async (fault) => {
  const { site, locks } = await setUp();
  site.harm("claim", fault);
  site.harm("complete", fault);
  expect(await locks.once("k", () => 1)).toEqual({ status: "ran", value: 1 });
  expect(await locks.once("k", never)).toEqual({ status: "replayed", value: 1 });
});

test("a duplicate's claim that lands after the first run failed takes nothing", async () => {
  const { site, locks } = await setUp();
  const late = holdBack(loseRequest);
  const failing = async () => {
    site.harm("claim", late);
    await locks.once("k", never);
    throw new Error("failed");
  };
  await failure(locks.once("k", failing));
  await late.deliver();
  expect(await locks.once("k", () => 1)).toMatchObject({ status: "ran" });
});

test("with Redis down the work does not start, but finished work still returns its value", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("complete", unavailable, Infinity);
  expect(await locks.once("a", () => 1)).toEqual({ status: "ran", value: 1 });
  expect(await locks.once("a", never)).toEqual(RUNNING);
  site.harm("*", unavailable, Infinity);
  expect(await failure(locks.once("b", never))).toMatchObject(UNAVAILABLE);
});

test("a result outlasts a short outage", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("complete", unavailable, 5);
  await locks.once("k", () => 1);
  expect(await locks.once("k", never)).toEqual({ status: "replayed", value: 1 });
});

test("its lease can be extended but not given away, and its keys are not a lock's", async () => {
  const { site, locks } = await setUp();
  await locks.acquire("k");
  await locks.once("k", async (lease) => {
    await lease.checkpoint();
    await lease.release();
    expect(await failure(lease.handOff())).toMatchObject(invalid("lease"));
    expect(await locks.once("k", never, { wait: 0 })).toEqual(RUNNING);
  });
  expect(await locks.singleFlight("k", () => 2, { cacheFor: "1min" })).toBe(2);
  for (const key of await site.command("KEYS", "*"))
    expect(await site.command("PTTL", key)).toBeGreaterThan(0);
});

test("misuse is refused by name, before any request", async () => {
  const { site, locks } = await setUp();
  const quorum = createLocks({ redis: range(3).map(() => site.client()) });
  const calls = {
    key: () => locks.once(undefined, never),
    fn: () => locks.once("k"),
    remember: () => locks.once("k", never, { remember: 3600 }),
    mode: () => locks.once("k", never, { mode: "read" }),
    cacheFor: () => locks.singleFlight("k", never),
    once: () => quorum.once("k", never),
    singleFlight: () => quorum.singleFlight("k", never, { cacheFor: "1s" }),
    invalidate: () => quorum.invalidate("k"),
  };
  for (const [argument, call] of Object.entries(calls))
    expect(await failure(call())).toMatchObject(invalid(argument));
  expect(site.requests).toEqual([]);
});
