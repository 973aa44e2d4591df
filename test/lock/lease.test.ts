import { inspect } from "node:util";
import { createLocks } from "edgelock";
import { expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, delayReply, hang, unavailable } from "../support/faults.js";
import {
  aborted,
  BUSY,
  failure,
  holdersOf,
  lostBecause,
  range,
  sleep,
  UNAVAILABLE,
  untilWaiting,
} from "../support/helpers.js";
import { setUp } from "../support/site.js";

test("a grant that arrives expired is given back, and the wait goes on", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("acquire", delayReply(1500));
  const lease = await locks.acquire("a", { ttl: "1s" });
  expect(site.requests).toEqual(["acquire", "abandon", "acquire"]);
  expect(await holdersOf(locks, "a")).toMatchObject([{ token: lease.token }]);
});

test("with no wait left, a grant that arrives expired is neither a lease nor busy", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("acquire", delayReply(300));
  expect(await failure(locks.tryAcquire("a", { ttl: 200 }))).toMatchObject({
    ...UNAVAILABLE,
    reason: "slow",
  });
});

test("the time spent waiting does not come off the lease", async () => {
  const { locks } = await setUpSimulated();
  await locks.acquire("a", { ttl: "2s" });
  const lease = await locks.acquire("a", { ttl: "1s" });
  expect(lease.remainingMs()).toBeGreaterThan(500);
  expect(lease.remainingMs()).toBeLessThan(1000);
});

test("a slow reply comes off the lease", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("acquire", delayReply(500));
  expect((await locks.acquire("a", { ttl: "5s" })).remainingMs()).toBeLessThan(4500);
});

test("a checkpoint asks Redis even when the local clock sees nothing wrong", async () => {
  const { site, locks } = await setUp();
  const lease = await locks.acquire("a");
  await site.command("FLUSHALL");
  expect(await failure(lease.checkpoint())).toMatchObject(lostBecause("lapsed"));
  expect(await site.command("DBSIZE")).toBe(0);
});

test("a checkpoint that cannot reach Redis leaves the lease as it was", async () => {
  const { site, locks } = await setUpSimulated();
  const lease = await locks.acquire("a");
  site.harm("extend", unavailable, 3);
  expect(await failure(lease.checkpoint())).toMatchObject(UNAVAILABLE);
  expect(lease.signal.aborted).toBe(false);
  await lease.checkpoint();
});

test("withLock returns the value when only the release failed", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("release", unavailable, Infinity);
  expect(await locks.withLock("a", () => "paid")).toBe("paid");
  expect(site.events.at(-1)).toMatchObject({ type: "error", name: "a", error: UNAVAILABLE });
});

test("withLock returns the value when the lease ran out only while the release was being retried", async () => {
  const { site, locks } = await setUpSimulated();
  site.harm("release", unavailable);
  site.harm("release", (forward) => sleep(1100).then(forward));
  expect(await locks.withLock("a", () => "paid", { ttl: "1s" })).toBe("paid");
});

test.each([
  ["arrives after the lease", (forward) => sleep(600).then(forward)],
  ["never arrives", hang],
])("withLock returns the value of work that ended in time, when the release %s", async (_, fault) => {
  const { site, locks } = await setUpSimulated();
  site.harm("release", fault, Infinity);
  expect(await locks.withLock("a", () => sleep(600, "paid"), { ttl: 1000 })).toBe("paid");
  expect(site.events.map(({ type }) => type)).not.toContain("lost");
});

test("on Workers, withLock cannot vouch for a lease that was over before the failed release ended", async () => {
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" });
  const { site, locks } = await setUpSimulated({ timeout: 500 });
  site.harm("release", hang, Infinity);
  const error = await failure(locks.withLock("a", () => "paid", { ttl: 400 }));
  expect(error).toMatchObject(lostBecause("lapsed"));
  expect(error.result).toBe("paid");
});

test("withLock reports a lease that Redis lost, even if the release needed a retry", async () => {
  const { site, locks } = await setUp();
  site.harm("release", unavailable);
  expect(await failure(locks.withLock("a", () => site.command("FLUSHALL")))).toMatchObject(
    lostBecause("lapsed"),
  );
});

test("a client whose clock is a minute ahead evicts nobody", async () => {
  const { site, locks } = await setUp();
  const lease = await locks.acquire("a");
  const realNow = performance.now.bind(performance);
  const skew = vi.spyOn(performance, "now").mockImplementation(() => realNow() + 60_000);
  onTestFinished(() => skew.mockRestore());
  expect(await site.locks().tryAcquire("a")).toBeNull();
  const sent = site.commands.flat().map(Number);
  expect(sent.filter((number) => Math.abs(number - Date.now()) < 3_600_000)).toEqual([]);
  await lease.checkpoint();
});

test("a wait ends and a signal aborts on a clock that stands still", async () => {
  const { locks } = await setUpSimulated();
  const frozen = vi.spyOn(performance, "now").mockReturnValue(performance.now());
  onTestFinished(() => frozen.mockRestore());
  const lease = await locks.acquire("a", { ttl: "2s" });
  expect(await failure(locks.acquire("a", { wait: 200 }))).toMatchObject(BUSY);
  await aborted(lease.signal);
});

test("no timer is left after a release, a refusal or an abort", async () => {
  const { locks, clock } = await setUpSimulated();
  const lease = await locks.acquire("a");
  expect(clock.timers(), "the deadline and the safety net").toBe(2);
  await failure(locks.acquire("a", { wait: 50 }));
  const caller = new AbortController();
  const waiting = failure(locks.acquire("a", { signal: caller.signal }));
  await untilWaiting(locks, "a", 1);
  caller.abort();
  await waiting;
  await lease.release();
  expect(clock.timers()).toBe(0);
});

test("10,000 names leave only keys that expire, and tokens still rise once they have", async () => {
  const { site } = await setUp();
  const locks = createLocks({ redis: { exec: (command) => site.command(...command) }, timeout: "30s" });
  const first = await locks.withLock("item:0", ({ token }) => token);
  for (const batch of range(100))
    await locks.withLock(
      range(100).map((each) => `item:${batch * 100 + each}`),
      () => {},
    );
  const keys = await site.command("KEYS", "*");
  expect(keys).toHaveLength(10_000);
  const lives = await Promise.all(keys.map((key) => site.command("PTTL", key)));
  expect(Math.min(...lives)).toBeGreaterThan(0);
  expect(Math.max(...lives)).toBeLessThan(61_000);

  await site.command("FLUSHALL");
  expect(await locks.withLock("item:0", ({ token }) => token)).toBeGreaterThan(first);
});

test("onEvent tells a lock's story, and a failing listener harms nothing", async () => {
  const { site, locks } = await setUpSimulated();
  const token = await locks.withLock("a", async (lease) => {
    await site.locks().tryAcquire("a");
    await lease.checkpoint();
    return lease.token;
  });
  await aborted((await locks.acquire("b", { ttl: 300 })).signal);
  const ms = expect.any(Number);
  expect(site.events).toMatchObject([
    { type: "acquired", name: "a", token, waitedMs: ms },
    { type: "busy", name: "a", waitedMs: ms },
    { type: "extended", name: "a", token, remainingMs: ms },
    { type: "released", name: "a", token, heldMs: ms },
    { type: "acquired", name: "b" },
    { type: "lost", name: "b", reason: "lapsed" },
  ]);

  for (const onEvent of [() => JSON.parse("{"), () => Promise.reject(new Error("later"))]) {
    expect(await site.locks({ onEvent }).withLock("a", () => "ran")).toBe("ran");
  }
});

test("waitUntil gets the whole section up front, as a function, a context or Vercel's own", async () => {
  const { locks } = await setUp();
  const kept = [];
  const context = {
    kept,
    waitUntil(promise) {
      this.kept.push(promise);
    },
  };
  onTestFinished(() => vi.unstubAllGlobals());
  for (const options of [{ waitUntil: (promise) => kept.push(promise) }, { waitUntil: context }, {}]) {
    if (!options.waitUntil) {
      vi.stubGlobal(Symbol.for("@vercel/request-context"), {
        get: () => ({ waitUntil: (promise) => kept.push(promise) }),
      });
    }
    const section = failure(locks.withLock("a", () => sleep(20).then(() => JSON.parse("{")), options));
    expect(kept).toHaveLength(1);
    await kept.splice(0)[0];
    expect(await holdersOf(locks, "a")).toEqual([]);
    await section;
  }
});

test("no lease, error or event shows a credential or a hold id", async () => {
  const { site, locks } = await setUp();
  const lease = await locks.acquire("a");
  const shown = [lease, locks, await failure(locks.acquire("a", { wait: 0 }))];
  const echoing = (_, request) =>
    answer(400, { error: `ERR bad ${request.authorization} ${request.body}` })();
  for (const fault of [
    answer(400, { error: "ERR no" }),
    echoing,
    (_, request) => answer(200, request.body.slice(60))(),
  ]) {
    site.harm("extend", fault, 3);
    shown.push(await failure(lease.checkpoint()));
  }
  shown.push(
    await failure(locks.withLock("b", ({ signal }) => aborted(signal).then(() => "card 4242"), { ttl: 300 })),
  );
  shown.push(await failure(createLocks({ redis: site.client({ token: "top\nsecret" }) }).acquire("a")));

  const text = [...shown, site.events]
    .map((each) => inspect(each, { depth: 9 }) + JSON.stringify(each))
    .join();
  expect(text).not.toMatch(/[0-9a-f]{32}|card 4242|secret/);
  expect(text).not.toContain(site.token);
});
