/** On the simulated clock, so these count turns of the policy and not the machine's speed. */
import { expect, test } from "vitest";
import { percentile } from "../../tooling/statistics.js";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, holdersOf, range, sleep } from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";

test("a permit that is held for long does not slow the turns of the others", async () => {
  const { site, locks, clock } = await setUpSimulated({ roundTripMs: 20 });
  await locks.acquire("a", { limit: 5, ttl: "5min" });
  await sleep(60_000);
  async function waitOf(arrivesAt) {
    const askedAt = await sleep(arrivesAt).then(clock.now);
    return site.locks().withLock("a", () => sleep(30, clock.now() - askedAt), { limit: 5 });
  }
  const arrivals = [...Array(12).fill(0), ...range(60).map((index) => 50 * index)];
  expect(percentile(await Promise.all(arrivals.map(waitOf)), 50)).toBeLessThan(100);
});

test.each(KINDS)("$kind: a waiter enters as soon as a dead holder's lease ends", async (kind) => {
  const { take, rivalTakes, clock } = await setUpKind(kind, { simulated: { roundTripMs: 20 } });
  for (const ttl of [3300, 7700]) {
    const endsAt = await take({ ttl }).then(() => clock.now() + ttl);
    const lease = await rivalTakes();
    expect(clock.now() - endsAt).toBeLessThan(150);
    await lease.release();
  }
});

test("under overload, readers do not starve a writer that goes on waiting", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  const read = (index) =>
    sleep(40 * index).then(() =>
      site
        .locks()
        .withLock("a", () => sleep(300), { mode: "read", signal: AbortSignal.timeout(200) })
        .catch(() => {}),
    );
  const readers = Promise.all(range(100).map(read));
  await sleep(500);
  expect(await locks.withLock("a", () => "written", { wait: "1500ms" })).toBe("written");
  await readers;
});

test("calls of one tick on one name run in order, each with its own token, for 1 request each", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  const entered = [];
  await Promise.all(
    range(10).map((index) => locks.withLock("a", ({ token }) => sleep(50, entered.push([index, token])))),
  );
  expect(entered.map(([index]) => index)).toEqual(range(10));
  expect(new Set(entered.map(([, token]) => token)).size).toBe(10);
  expect(site.requests).toHaveLength(11);
});

test("each of them keeps its own wait and signal, and none waits for a lease that has run out", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const signal = AbortSignal.timeout(100);
  const timed = (call) =>
    call.catch((error) => error).then((outcome) => [outcome, Math.round(clock.now() / 100)]);
  const outcomes = await Promise.all(
    [{ ttl: "1s" }, { signal }, { wait: 500 }, {}].map((options) => timed(locks.acquire("a", options))),
  );
  expect(outcomes).toMatchObject([
    [{ name: "a" }, 0],
    [signal.reason, 1],
    [BUSY, 5],
    [{ name: "a" }, 10],
  ]);
  expect(site.count("abandon")).toBe(0);
});

test("they do not go to the back of the queue one by one, behind the callers of other processes", async () => {
  const { site, locks } = await setUpSimulated({ roundTripMs: 20 });
  const order = [];
  const call = (client, who) => client.withLock("a", () => sleep(100, order.push(who)));
  const calls = [
    ...range(3).map(() => call(locks, "tick")),
    ...range(6).map((index) => sleep(5 + index).then(() => call(site.locks(), "later"))),
  ];
  await sleep(60);
  expect((await site.locks().inspect("a")).waiters).toBe(6);
  await Promise.all(calls);
  expect(order.lastIndexOf("tick")).toBeLessThan(6);
});

test.each([{ mode: "read" }, { limit: 120 }])(
  "a crowd of holders (%j) is kept exactly, whichever of them end",
  async (options) => {
    const { site, locks } = await setUpSimulated();
    const ttlOf = (index) => (index % 3 === 1 ? "1s" : index === 60 ? "5min" : "1min");
    const leases = [];
    for (const index of range(120)) leases.push(await locks.acquire("a", { ...options, ttl: ttlOf(index) }));
    expect(await locks.tryAcquire("a", options.limit ? options : {})).toBeNull();
    for (const index of [0, 50, 119]) await leases[index].release();
    await locks.acquire("a", { ...options, reenter: leases[30], ttl: "1s" });
    await leases[33].checkpoint();
    expect(await locks.forceRelease("a", { token: leases[36].token })).toBe(true);
    expect(await site.command("PTTL", "edgelock:lock:{a}")).toBeGreaterThan(300_000);

    await sleep(1000);
    expect(await failure(leases[40].release())).toMatchObject({ name: "LeaseLostError" });
    const live = leases.filter((_, index) => index % 3 !== 1 && ![0, 36, 50, 119].includes(index));
    expect((await holdersOf(locks, "a")).map(({ token }) => token).sort()).toEqual(
      live.map(({ token }) => token),
    );
    if (options.limit) expect(await locks.tryAcquire("a", { ...options, permits: 44 })).not.toBeNull();
  },
);
