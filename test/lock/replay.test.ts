import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import {
  deliverTwice,
  hang,
  hangReply,
  holdBack,
  loseReply,
  loseRequest,
  unavailable,
} from "../support/faults.js";
import { failure, holdersOf, range, UNAVAILABLE, untilFree } from "../support/helpers.js";
import { KINDS, SINGLE_DATABASE_KINDS, setUpKind } from "../support/kinds.js";
import { setUp } from "../support/site.js";

describe.each(KINDS)("$kind", (kind) => {
  test.each([
    ["lost", loseReply],
    ["a duplicate's", deliverTwice],
  ])("a whole life has the same outcome when each first reply is %s", async (_, fault) => {
    const { take, harm, locks, rivalTakes } = await setUpKind(kind);
    for (const script of ["acquire", "extend", "reenter", "adoptToken", "handOff", "resume"])
      harm(script, fault);
    const lease = await take({ ttl: "20s" });
    await lease.checkpoint();
    const [holder, ...more] = await holdersOf(locks, "a");
    expect(more).toEqual([]);
    expect(holder.holds).toBe(1);
    expect(holder.remainingMs).toBeLessThanOrEqual(20_000);

    const inner = await take({ reenter: lease });
    harm("release", fault);
    await inner.release();
    await expect.poll(() => holdersOf(locks, "a")).toMatchObject([{ holds: 1 }]);

    const resumed = await locks.resume(await lease.handOff());
    harm("release", fault);
    await resumed.release();
    await rivalTakes({ wait: "5s" });
  });

  test("a grant whose reply is lost is withdrawn when its caller aborts", async () => {
    const { take, harm, locks, others } = await setUpKind(kind);
    harm("acquire", hangReply);
    const caller = new AbortController();
    const taking = failure(take({ signal: caller.signal }));
    await expect.poll(() => holdersOf(others, "a")).not.toEqual([]);
    caller.abort(new Error("gone"));
    expect(await taking).toBe(caller.signal.reason);
    for (const name of [kind.name].flat()) await untilFree(locks, name);
  });

  test("a failed release can be made again, whatever became of the caller's signal", async () => {
    const { take, harm, heal, rivalTries, rivalTakes } = await setUpKind(kind, { simulated: true });
    const caller = new AbortController();
    const lease = await take({ signal: caller.signal });
    harm("release", unavailable, Infinity);
    expect(await failure(lease.release())).toMatchObject(UNAVAILABLE);
    expect(await rivalTries()).toBeNull();
    heal();
    caller.abort();
    await lease.release();
    await rivalTakes({ wait: "5s" });
  });
});

describe.each(SINGLE_DATABASE_KINDS)("$kind: an acquire that lands late takes nothing", (kind) => {
  test("after its caller aborted", async () => {
    const { take, harm, locks } = await setUpKind(kind);
    const late = holdBack();
    harm("acquire", late);
    const caller = new AbortController();
    const taking = failure(take({ signal: caller.signal }));
    await late.captured;
    caller.abort();
    await taking;
    await late.deliver();
    expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 0 });
  });

  test("after its caller timed out", async () => {
    const { take, harm, others } = await setUpKind(kind, { simulated: true, timeout: 300 });
    const late = holdBack();
    harm("acquire", late);
    harm("acquire", hang, Infinity);
    expect(await failure(take())).toMatchObject(UNAVAILABLE);
    await late.deliver();
    expect(await others.inspect("a")).toEqual({ holders: [], waiters: 0 });
  });

  test("after its retry was told busy", async () => {
    const { take, harm, locks, rivalTakes } = await setUpKind(kind);
    const rival = await rivalTakes();
    const late = holdBack(loseRequest);
    harm("acquire", late);
    await failure(take({ wait: 0 }));
    await rival.release();
    await late.deliver();
    expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 0 });
  });

  test("after its retry won and lapsed, and a rival came and went", async () => {
    const { take, harm, locks, rivalTakes } = await setUpKind(kind, { simulated: true });
    const late = holdBack(loseRequest);
    harm("acquire", late);
    const lease = await take({ ttl: 300 });
    await (await rivalTakes()).release();
    await late.deliver();
    expect(await failure(lease.checkpoint())).toMatchObject({ name: "LeaseLostError" });
    expect(await holdersOf(locks, "a")).toEqual([]);
  });
});

test("receipts still work once a busy lock has more than its record keeps", async () => {
  const { site, locks } = await setUpSimulated();
  for (const _ of range(262)) await locks.withLock("a", () => {});
  const late = holdBack(loseRequest);
  site.harm("acquire", late);
  site.harm("release", loseReply);
  await locks.withLock("a", () => {});
  await late.deliver();
  expect(await holdersOf(locks, "a")).toEqual([]);
  expect(await site.command("KEYS", "*:receipt:*")).toHaveLength(7);
});

test("a copy that lands after every receipt is gone cannot be used by the old holder", async () => {
  const { site, locks } = await setUp();
  const late = holdBack(loseRequest);
  site.harm("acquire", late);
  const lease = await locks.acquire("a");
  await site.command("FLUSHALL");
  await late.deliver();
  expect(await holdersOf(locks, "a")).toHaveLength(1);
  expect(await failure(lease.checkpoint())).toMatchObject({ name: "LeaseLostError" });
});

test("a hand-off that never returned its ticket is undone by the release", async () => {
  const { site, locks } = await setUp();
  site.harm("handOff", loseReply, 3);
  expect(await failure(locks.withLock("a", (lease) => lease.handOff()))).toMatchObject(UNAVAILABLE);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("a resume that never reached Redis leaves the ticket good", async () => {
  const { site, locks } = await setUp();
  const ticket = await (await locks.acquire("a")).handOff();
  const late = holdBack(loseRequest);
  site.harm("resume", late);
  site.harm("resume", loseRequest, 2);
  expect(await failure(locks.resume(ticket))).toMatchObject(UNAVAILABLE);
  await late.deliver();
  expect(await locks.resume(ticket, () => "resumed")).toBe("resumed");
});
