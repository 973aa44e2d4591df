import { AsyncLocalStorage } from "node:async_hooks";
import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { hang, loseReply } from "../support/faults.js";
import { BUSY, failure, gate, range, sleep, until } from "../support/helpers.js";
import { setUpWorker } from "../support/simulated-platform.js";
import { startSite } from "../support/site.js";

const CACHED = { cacheFor: "1min" };

async function setUpCrowd() {
  const { site, locks, clock } = await setUpSimulated({ roundTripMs: 20 });
  const get = (load = expect.unreachable, options = {}) =>
    locks.singleFlight("k", load, { ...CACHED, ...options });
  const loadElsewhere = (load, options) => site.locks().singleFlight("k", load, { ...CACHED, ...options });
  return { site, locks, clock, get, loadElsewhere };
}

test("100 callers send a first try each and a few polls between them, and each gets its own copy", async () => {
  const { site, get } = await setUpCrowd();
  const load = vi.fn(() => sleep(300, { list: [1] }));
  const values = await Promise.all(range(100).map((index) => sleep(index).then(() => get(load))));
  expect(load).toHaveBeenCalledOnce();
  expect(values).toEqual(Array(100).fill({ list: [1] }));
  expect(new Set(values.map(({ list }) => list)).size).toBe(100);
  expect(site.commands.length).toBeLessThan(125);
  expect(site.events.filter(({ type }) => type === "replayed")).toHaveLength(99);
});

test("a caller that begins after another process's `invalidate` waits for the next load", async () => {
  const { site, get, loadElsewhere } = await setUpCrowd();
  loadElsewhere(() => sleep(1000, "old"));
  await sleep(50);
  const early = Promise.all(range(5).map(() => get()));
  await sleep(850).then(() => site.locks().invalidate("k"));
  const late = Promise.all(
    range(20).map((index) => sleep(20 * index).then(() => get(() => sleep(900, "new")))),
  );
  expect(await early).toEqual(Array(5).fill("old"));
  expect(await late).toEqual(Array(20).fill("new"));
});

test("each waiter keeps its own `wait`, `signal` and `staleFor`", async () => {
  const { clock, get, loadElsewhere } = await setUpCrowd();
  await get(() => "stale", { cacheFor: "1ms", staleFor: "1min" });
  loadElsewhere(() => sleep(3000, "fresh"));
  await sleep(50);
  const signal = AbortSignal.timeout(500);
  const [aborted, hasty, patient] = [
    failure(get(undefined, { signal })),
    failure(get(undefined, { wait: "1s" })),
    get(),
  ];
  expect(await get(undefined, { staleFor: "1min" })).toBe("stale");
  expect(await aborted).toBe(signal.reason);
  expect(await hasty).toMatchObject(BUSY);
  expect(clock.now()).toBeLessThan(1300);
  expect(await patient).toBe("fresh");
});

test.each([
  ["throws", () => sleep(500).then(() => JSON.parse("{"))],
  ["hangs", hang],
])("if the loader %s, one waiter loads, in its own context and with its own options", async (_, load) => {
  const { locks, get } = await setUpCrowd();
  const context = new AsyncLocalStorage();
  get(load, { ttl: "2s", heartbeat: false }).catch(() => {});
  const loads = [];
  async function loadAs(who) {
    loads.push({
      who,
      context: context.getStore(),
      label: (await locks.peek("k", { kind: "singleFlight" })).label,
    });
    return who;
  }
  const values = await Promise.all(
    ["a", "b", "c"].map((who) => context.run(who, get, () => loadAs(who), { label: who })),
  );
  const [who] = values;
  expect(loads).toEqual([{ who, context: who, label: who }]);
  expect(values).toEqual([who, who, who]);
});

test("a poll that hangs, or whose caller aborts, keeps no other waiter from the value", async () => {
  const { site, clock, get, loadElsewhere } = await setUpCrowd();
  loadElsewhere(() => sleep(200, "value"));
  await sleep(30);
  const leaving = failure(get(undefined, { signal: AbortSignal.timeout(100) }));
  await sleep(25);
  const others = Promise.all(range(5).map(() => get()));
  await sleep(1);
  site.harm("claim", hang);
  await Promise.all([leaving, Promise.race([others, sleep(5000)])]);
  expect(await others).toEqual(Array(5).fill("value"));
  expect(clock.now()).toBeLessThan(3000);
});

test("a waiter whose poll won the claim unheard finds that out, and loads", async () => {
  const { site, clock, get, loadElsewhere } = await setUpCrowd();
  const failed = failure(loadElsewhere(() => sleep(500).then(() => JSON.parse("{"))));
  await sleep(50);
  const waiting = Promise.all(range(10).map(() => get(() => "value")));
  await failed;
  site.harm("claim", loseReply);
  expect(await waiting).toEqual(Array(10).fill("value"));
  expect(clock.now()).toBeLessThan(3000);
});

describe("on Workers", () => {
  const crowdOf =
    (count) =>
    ({ locks }) =>
      Promise.all(range(count).map(() => locks.singleFlight("k", expect.unreachable, CACHED)));

  test("an invocation's waiters share their polls, within its subrequests", async () => {
    const { site, invoke, outsider } = await setUpWorker();
    outsider.singleFlight("k", () => sleep(120_000, "value"), CACHED);
    await sleep(50);
    const call = invoke(crowdOf(30));
    expect(await call.result).toEqual(Array(30).fill("value"));
    expect(call.requests).toBeLessThan(35);
    expect(site.commands.length).toBeLessThan(30 * 10);
  });

  test("no invocation takes another's answers", async () => {
    const { invoke, outsider, events } = await setUpWorker();
    outsider.singleFlight("k", () => sleep(1000, "value"), CACHED);
    await sleep(50);
    const calls = range(2).map(() => invoke(crowdOf(1)));
    await Promise.all(calls.map(({ result }) => result));
    const counted = events.filter(({ type }) => type === "replayed").map(({ requests }) => requests);
    expect(counted.sort()).toEqual(calls.map(({ requests }) => requests).sort());
  });
});

describe("a render that Next.js steers", () => {
  const thrown = Object.assign(new Error("Dynamic server usage"), { digest: "DYNAMIC_SERVER_USAGE" });
  const steering = new AsyncLocalStorage();

  async function setUpWaiters() {
    const site = await startSite();
    const { fetch } = globalThis;
    const patched = (...request) => (steering.getStore() ?? fetch)(...request);
    vi.stubGlobal("fetch", Object.assign(patched, { __nextPatched: true }));
    onTestFinished(() => vi.unstubAllGlobals());
    const locks = createLocks({ redis: new Redis({ url: site.url, token: site.token }), timeout: "30s" });
    const loaded = gate();
    const get = (options) => locks.singleFlight("k", () => loaded.opened, { ...CACHED, ...options });
    const others = Promise.all(range(3).map(() => get()));
    await until(() => expect(site.count("claim")).toBeGreaterThan(2));
    return { get, finish: () => loaded.open("value") ?? others };
  }

  test("by throwing is stopped, though others of its process wait for the same load", async () => {
    const { get, finish } = await setUpWaiters();
    expect(await failure(steering.run(() => Promise.reject(thrown), get))).toBe(thrown);
    expect(await finish()).toEqual(Array(3).fill("value"));
  });

  test("by never answering gets no value, and delays no other caller", async () => {
    const { get, finish } = await setUpWaiters();
    const [caller, onValue] = [new AbortController(), vi.fn()];
    steering.run(hang, get, { signal: caller.signal }).then(onValue, () => {});
    expect(await finish()).toEqual(Array(3).fill("value"));
    expect(onValue).not.toHaveBeenCalled();
    caller.abort();
  });
});
