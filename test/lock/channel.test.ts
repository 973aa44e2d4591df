/** Calls that share a request do each other no harm. */
import { AsyncLocalStorage } from "node:async_hooks";
import { Redis } from "@upstash/redis";
import { createLocks, transaction } from "edgelock";
import { idempotencyGuard } from "edgelock/http";
import { counter, rateLimiter } from "edgelock/objects";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { scriptNameOf } from "../../tooling/scripts.js";
import { setUpSimulated } from "../support/clock.js";
import {
  answer,
  delayReply,
  hang,
  hangReply,
  loseReply,
  loseRequest,
  unavailable,
} from "../support/faults.js";
import { failure, holdersOf, range, sleep, UNAVAILABLE } from "../support/helpers.js";
import { setUp, startSite } from "../support/site.js";

const all = (count, call) => Promise.all(range(count).map(call));

test("a new client's first 40 calls find out together that scripts are missing and the flag is refused", async () => {
  const site = await startSite({ acceptsFlag: false });
  const locks = site.locks({ timeout: "1min" });
  expect(await all(40, (index) => locks.withLock(`a${index}`, () => index))).toEqual(range(40));
  expect(site.requests).toHaveLength(5);
  const sources = site.commands.filter(([command]) => command === "EVAL");
  expect(sources.map(scriptNameOf)).toEqual(["acquire", "acquire", "release"]);
});

test("an error belongs to its own call", async () => {
  const { site, locks } = await setUp();
  await site.command("SET", "edgelock:lock:{bad}", "v9 from a later release");
  const [bad, good] = await Promise.all([failure(locks.acquire("bad")), locks.acquire("good")]);
  expect(bad).toMatchObject({ ...UNAVAILABLE, reason: "refused" });
  expect(good.name).toBe("good");
  expect(site.requests).toEqual(["acquire"]);
});

test("an abort and a short timeout belong to their own calls", async () => {
  const { site } = await setUpSimulated();
  const redis = site.client();
  site.harm("acquire", delayReply(500));
  const signal = AbortSignal.timeout(50);
  const aborted = failure(createLocks({ redis }).acquire("aborted", { signal }));
  const hasty = createLocks({ redis, timeout: "100ms" }).acquire("hasty");
  await createLocks({ redis }).acquire("patient");
  expect(await aborted).toBe(signal.reason);
  expect((await hasty).name).toBe("hasty");
  expect(site.requests).toEqual(["acquire", "abandon", "acquire"]);
});

test("a try that may have won is taken back, also if its call's time runs out in the queue", async () => {
  const { site, locks } = await setUpSimulated();
  const lacksScript = () => sleep(1200).then(answer(400, { error: "NOSCRIPT No matching script" }));
  for (const fault of [hangReply, hang, lacksScript]) site.harm("acquire", fault);
  expect(await failure(locks.acquire("a"))).toMatchObject(UNAVAILABLE);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("a call that aborts before its request leaves sends no try", async () => {
  const { site, locks } = await setUpSimulated();
  const caller = new AbortController();
  const aborted = failure(locks.acquire("a", { signal: caller.signal }));
  caller.abort();
  await aborted;
  expect(site.count("acquire")).toBe(0);
});

test("other calls do not put off a retry, even where the clock stands still", async () => {
  const { site, locks, clock } = await setUpSimulated({ roundTripMs: 10 });
  const frozen = vi.spyOn(performance, "now").mockReturnValue(0);
  onTestFinished(() => frozen.mockRestore());
  site.harm("acquire", loseRequest);
  const retried = locks.acquire("a").then(clock.now);
  for (const _ of range(100)) await sleep(1).then(() => locks.inspect("b"));
  expect(await retried).toBeLessThan(100);
});

describe("a huge value", () => {
  const tooLarge = answer(400, { error: "ERR max request size exceeded" });
  const overBytes =
    (most, refusal) =>
    (forward, { body }) =>
      body.length > most ? refusal() : forward();

  test.each([
    ["Redis", tooLarge],
    ["a proxy", answer(413, "<html>Too large</html>")],
  ])("that %s refuses costs no other call its value", async (_, refusal) => {
    const { site, locks } = await setUpSimulated();
    site.harm("complete", overBytes(200_000, refusal), Infinity);
    const run = (length) => locks.once(`k${length}`, () => "x".repeat(length));
    await Promise.all([10, 70_000, 300_000].map(run));
    const replays = await Promise.all([10, 70_000, 300_000].map(run));
    expect(replays.map(({ status }) => status)).toEqual(["replayed", "replayed", "done"]);
  });

  test("is read in a request that has room for it", async () => {
    const { site, locks } = await setUpSimulated();
    const value = "x".repeat(1_000_000);
    await site.command("MSET", ...range(12).flatMap((index) => [`k${index}`, value]));
    let largestReply = 0;
    async function measure(forward) {
      const response = await forward();
      largestReply = Math.max(largestReply, response.body.length);
      return response;
    }
    site.harm("*", measure, Infinity);
    const read = (index) => transaction(locks, `k${index}`, (tx) => tx.get(`k${index}`) === value);
    expect(await all(12, read)).toEqual(Array(12).fill(true));
    expect(largestReply).toBeLessThan(4_100_000);
  });
});

test.each([1, 2, 6])(
  "two large responses are replayed whole, when %i tries of their records are lost",
  async (lost) => {
    const { site, locks } = await setUpSimulated();
    const body = "x".repeat(50_000);
    const guard = idempotencyGuard(locks, { scope: () => "user" }, () => new Response(body));
    const post = (key) =>
      guard(new Request("https://shop.test/", { method: "POST", headers: { "idempotency-key": `k${key}` } }));
    site.harm("complete", loseRequest, 2 * lost - 1);
    await all(2, post);
    await sleep(30_000);
    for (const replay of await all(2, post)) expect(await replay.text()).toBe(body);
  },
);

describe("a change counts once, however long its sender goes on trying", () => {
  test("with a timeout of a minute", async () => {
    const { site, locks } = await setUpSimulated({ timeout: "1min" });
    site.harm("counterAdd", hangReply, 2);
    expect(await counter(locks, "c").add(1)).toBe(1);
  });

  test("through an outage of 70 s", async () => {
    const { site, locks } = await setUpSimulated();
    const limiter = rateLimiter(locks, "r", { limit: 5, per: "1h" });
    site.harm("*", loseReply);
    site.harm("*", unavailable, Infinity);
    sleep(70_000).then(site.heal);
    expect(await limiter.acquire(1, { wait: "5min" })).toMatchObject({ allowed: true, remaining: 4 });
  });
});

describe("a client of one's own that has only exec", () => {
  const onlyExec = (site, options) => createLocks({ redis: { exec: site.client().exec }, ...options });

  test("sends a request for each step", async () => {
    const { site } = await setUpSimulated();
    const locks = onlyExec(site);
    await all(20, (index) => locks.withLock(`a${index}`, () => {}));
    expect(site.requests).toHaveLength(40);
  });

  test("claims no more of a batch than it has the subrequests to record", async () => {
    const { site } = await setUpSimulated();
    const results = await onlyExec(site, { subrequests: 50 }).onceEach(range(100).map(String), () => {});
    expect(results.filter(({ status }) => status === "ran")).toHaveLength(20);
    expect(results.at(-1)).toMatchObject({ status: "failed", error: { reason: "subrequests" } });
    expect(site.requests).toHaveLength(40);
  });
});

describe("a fetch that steers one caller's render", () => {
  const thrown = Object.assign(new Error("Dynamic server usage"), { digest: "DYNAMIC_SERVER_USAGE" });
  const steering = new AsyncLocalStorage();

  async function setUpSteered({ isMarked }) {
    const site = await startSite();
    const { fetch } = globalThis;
    const patched = (...request) => (steering.getStore() ?? fetch)(...request);
    vi.stubGlobal("fetch", Object.assign(patched, isMarked && { __nextPatched: true }));
    onTestFinished(() => vi.unstubAllGlobals());
    const locks = createLocks({ redis: new Redis({ url: site.url, token: site.token }), timeout: "30s" });
    return { site, locks, enter: (name) => locks.withLock(name, () => name) };
  }

  test.each([0, 1])("by throwing stops that caller alone, in place %i", async (place) => {
    const { site, enter } = await setUpSteered({ isMarked: true });
    const calls = range(2).map((index) =>
      index === place ? failure(steering.run(() => Promise.reject(thrown), enter, "page")) : enter("other"),
    );
    expect(await calls[place]).toBe(thrown);
    expect(await calls[1 - place]).toBe("other");
    expect(site.commands.join()).not.toContain("{page}");
  });

  test("by never answering delays no other caller", async () => {
    const { site, locks, enter } = await setUpSteered({ isMarked: true });
    const caller = new AbortController();
    const page = failure(steering.run(hang, () => locks.acquire("page", { signal: caller.signal })));
    expect(await enter("other")).toBe("other");
    expect(site.commands.join()).not.toContain("{page}");
    caller.abort();
    expect(await holdersOf(locks, "page")).toEqual([]);
    page.catch(() => {});
  });

  test("of another framework throws only to the caller whose context it had", async () => {
    const { enter } = await setUpSteered({ isMarked: false });
    const page = failure(steering.run(() => Promise.reject(thrown), enter, "page"));
    expect(await enter("other")).toBe("other");
    expect(await page).toBe(thrown);
  });
});

test("work and events keep their own callers' contexts", async () => {
  const context = new AsyncLocalStorage();
  const heard = [];
  const { site, locks } = await setUpSimulated({
    onEvent: ({ name }) => heard.push(name === context.getStore()),
  });
  const enter = (name) => context.run(name, () => locks.withLock(name, () => context.getStore()));
  expect(await Promise.all(["a", "b", "c"].map(enter))).toEqual(["a", "b", "c"]);
  expect(heard).toEqual(Array(6).fill(true));
  expect(site.requests).toHaveLength(2);
});
