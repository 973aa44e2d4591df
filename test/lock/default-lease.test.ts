import { spawn } from "node:child_process";
import { once } from "node:events";
import { timerHeartbeat } from "edgelock";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { hang, unavailable } from "../support/faults.js";
import { aborted, failure, holdersOf, lostBecause, range, sleep } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";
import { startSite } from "../support/site.js";

describe.each(KINDS)("$kind", (kind) => {
  test("with no ttl chosen, withLock keeps a rival out of work that outlasts the lease", async () => {
    const { within, rivalTakes } = await setUpKind(kind, { simulated: true });
    const rivalFails = () => failure(rivalTakes({ wait: "100s" }));
    expect(await within(rivalFails)).toMatchObject({ name: "LockBusyError" });
  });

  test("so do acquire and resume, and 35 s cost one request more", async () => {
    const { take, others, rivalTries, sites } = await setUpKind(kind, { simulated: true });
    const lease = await take();
    await sleep(35_000);
    expect(sites[0].count("extend")).toBe(1);
    const resumed = await others.resume(await lease.handOff());
    await sleep(100_000);
    expect(await rivalTries()).toBeNull();
    await resumed.release();
  });
});

test("tryAcquire and a lock inside a guard are kept too", async () => {
  const { locks } = await setUpSimulated();
  const lease = await locks.tryAcquire("a");
  const result = await locks.once("k", () => locks.withLock("b", () => sleep(70_000, "done")));
  expect(result).toEqual({ status: "ran", value: "done" });
  await lease.release();
});

test("it costs nothing for a short hold, or for work with checkpoints of its own", async () => {
  const { site, locks } = await setUpSimulated();
  await locks.withLock("a", () => sleep(15_000));
  expect(site.requests).toEqual(["acquire", "release"]);
  await locks.withLock("a", async (lease) => {
    for (const _ of range(6)) await sleep(15_000).then(() => lease.checkpoint());
  });
  expect(site.count("extend")).toBe(6);
});

test.each([
  ["a ttl on the call", {}, { ttl: "30s" }],
  ["a ttl on the client", { ttl: 30_000 }, {}],
  ["`heartbeat: false` on the call", {}, { heartbeat: false }],
  ["`heartbeat: false` on the client", { heartbeat: false }, {}],
  ["a maxHold within the lease", {}, { maxHold: "10s" }],
])("with %s, the lease is exact", async (_, clientOptions, options) => {
  const { site, locks, clock } = await setUpSimulated(clientOptions);
  await aborted((await locks.acquire("a", options)).signal);
  expect(Math.round(clock.now() / 1000)).toBe(30);
  expect(site.count("extend")).toBe(0);
});

test("a ticket carries that its ttl was chosen", async () => {
  const { site, locks } = await setUpSimulated();
  const ticket = await (await locks.acquire("a", { ttl: "30s" })).handOff();
  await aborted((await locks.resume(ticket)).signal);
  expect(site.count("extend")).toBe(0);
});

test("a chosen heartbeat replaces it", async () => {
  const { site, locks } = await setUpSimulated();
  const lease = await locks.acquire("a", { heartbeat: { start() {} } });
  await aborted(lease.signal);
  expect(site.count("extend")).toBe(0);
});

test("it ends at maxHold", async () => {
  const { locks, clock } = await setUpSimulated();
  const hung = failure(locks.withLock("a", ({ signal }) => aborted(signal), { maxHold: "2min" }));
  expect(await hung).toMatchObject(lostBecause("lapsed"));
  expect(Math.round(clock.now() / 1000)).toBe(120);
});

test.each([
  ["fail", unavailable, 5],
  ["hang", hang, 2],
])("it has time left for renewals that %s", async (_, fault, times) => {
  const { site, locks } = await setUpSimulated();
  site.harm("extend", fault, times);
  expect(await locks.withLock("a", () => sleep(60_000, "done"))).toBe("done");
});

test("on Vercel, a heartbeat on a re-entered hold counts the invocation's deadline from now", async () => {
  const { locks, clock } = await setUpSimulated();
  const deadline = new Date(Date.now() + 100_000).toISOString();
  onTestFinished(() => vi.unstubAllGlobals());
  vi.stubGlobal(Symbol.for("@vercel/request-context"), { get: () => ({ deadline }) });
  const outer = await locks.acquire("a", { ttl: "70s" });
  await sleep(60_000);
  await aborted(
    (await locks.acquire("a", { reenter: outer, ttl: "5s", heartbeat: timerHeartbeat() })).signal,
  );
  expect(Math.round(clock.now() / 1000)).toBe(100);
});

test("it does not keep a process alive", async () => {
  const site = await startSite();
  const program = 'await (await import("edgelock")).createLocks().acquire("a")';
  const child = spawn(process.execPath, ["--input-type=module", "--eval", program], { env: site.env });
  onTestFinished(() => child.kill());
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(await holdersOf(site.locks(), "a")).toHaveLength(1);
});
