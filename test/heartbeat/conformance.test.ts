import { remoteHeartbeat, timerHeartbeat } from "edgelock";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { API_KEY, useApi } from "../support/api.js";
import { startSimulatedSite } from "../support/clock.js";
import { hang, holdBack, unavailable } from "../support/faults.js";
import { aborted, failure, holdersOf, lostBecause, sleep, until } from "../support/helpers.js";
import { KINDS, SINGLE_DATABASE_KINDS, setUpKind } from "../support/kinds.js";

const { api, site: workersSite } = useApi();

describe.each([
  ["timer", timerHeartbeat, startSimulatedSite],
  ["Durable Object", () => remoteHeartbeat({ url: api.url, apiKey: API_KEY }), () => workersSite],
])("%s", (_, heartbeat, startSite) => {
  let site;
  beforeEach(async () => {
    site = await startSite();
  });
  // The object runs in real time, where a busy machine can stall it for most of a second.
  const locks = () => site.locks({ heartbeat: heartbeat(), ttl: "3s" });
  const complaints = () => site.events.filter(({ type }) => type === "lost" || type === "error");

  test("keeps every kind of lock past its ttl", async () => {
    const kept = SINGLE_DATABASE_KINDS.map(({ kind, name, options, rival }) => {
      const own = [name].flat().map((each) => `${kind}:${each}`);
      const work = () => site.locks().tryAcquire(own, { ...rival, wait: "7s" });
      return locks().withLock(own, work, options);
    });
    expect(await Promise.all(kept)).toEqual(SINGLE_DATABASE_KINDS.map(() => null));
  });

  test("keeps a downgraded lease, and a resumed one but not its ticket", async () => {
    const writer = await locks().acquire("a");
    await writer.downgrade();
    await sleep(5000);
    const ticket = await writer.handOff({ ttl: "10s" });
    await sleep(3000);
    expect(await holdersOf(locks(), "a")).toMatchObject([{ mode: "read" }]);
    expect(await locks().resume(ticket, () => sleep(5000, "resumed"))).toBe("resumed");
    expect(complaints()).toEqual([]);
  });

  test("gets over renewals that fail or hang", async () => {
    const work = async () => {
      site.harm("extend", unavailable, 3);
      await until(() => expect(site.count("extend")).toBeGreaterThan(5));
      site.harm("extend", hang);
      return sleep(7000, "finished");
    };
    expect(await locks().withLock("a", work, { ttl: "5s" })).toBe("finished");
  });

  test("aborts the signal of a lease that is really gone", async () => {
    const lease = await locks().acquire("a", { ttl: "6s" });
    await locks().forceRelease("a", { token: lease.token });
    await aborted(lease.signal);
    expect(lease.signal.reason).toMatchObject(lostBecause("forced"));
  });

  test("aborts the signal before a rival enters when no renewal gets through", async () => {
    const lease = await locks().acquire("a");
    site.harm("extend", hang, Infinity);
    await site.locks().acquire("a");
    expect(lease.signal.reason).toMatchObject(lostBecause("lapsed"));
  });

  test("lets a hung holder go at maxHold", async () => {
    const hung = failure(locks().withLock("a", ({ signal }) => aborted(signal), { maxHold: "6s" }));
    const endsAfter = async () =>
      (await holdersOf(locks(), "a")).map((each) => each.heldMs + each.remainingMs);
    await until(async () => expect(await endsAfter()).toEqual([6000]));
    expect(await hung).toMatchObject(lostBecause("lapsed"));
  });

  test("raises nothing when a renewal races the release, and sends no more", async () => {
    const lease = await locks().acquire("a", { ttl: "6s" });
    const renewal = holdBack((forward) => sleep(300).then(forward));
    site.harm("extend", renewal);
    await renewal.captured;
    await lease.release();
    await sleep(4000);
    expect(complaints()).toEqual([]);
    expect(site.requests.at(-1)).toBe("release");
    expect(await holdersOf(locks(), "a")).toEqual([]);
  });

  test("stops at Vercel's deadline", async () => {
    const deadline = new Date(Date.now() + 6000).toISOString();
    vi.stubGlobal(Symbol.for("@vercel/request-context"), { get: () => ({ deadline }) });
    onTestFinished(() => vi.unstubAllGlobals());
    const { signal } = await locks().acquire("a");
    await aborted(signal);
    expect(site.count("extend")).toBeGreaterThan(1);
  });
});

test("the timer keeps a quorum's lease", async () => {
  const { within, rivalTries } = await setUpKind(
    KINDS.find(({ nodes }) => nodes),
    { simulated: true },
  );
  expect(
    await within(() => sleep(2500).then(rivalTries), { ttl: "1s", heartbeat: timerHeartbeat() }),
  ).toBeNull();
});
