import { describe, expect, test } from "vitest";
import {
  aborted,
  BUSY,
  failure,
  holdersOf,
  lostBecause,
  range,
  sleep,
  untilFree,
} from "../support/helpers.js";
import { KINDS, setUpKind } from "../support/kinds.js";

describe.each(KINDS)("$kind", (kind) => {
  test("keeps a rival out until it is released", async () => {
    const { take, rivalTries, rivalTakes } = await setUpKind(kind);
    const lease = await take();
    expect(lease.name).toEqual(kind.name);
    expect(await rivalTries()).toBeNull();
    const busy = await failure(rivalTakes({ wait: 100 }));
    expect(busy).toMatchObject(BUSY);
    expect(busy.retryAfterMs).toBeGreaterThan(0);

    await lease.release();
    expect(lease.signal.reason).toMatchObject(lostBecause("released"));
    expect(lease.remainingMs()).toBe(0);
    expect((await rivalTakes()).token).toBeGreaterThan(lease.token);
  });

  test("loses no update among 12 callers, and its tokens rise", async () => {
    const { locks } = await setUpKind(kind);
    let stock = 12;
    const tokens = [];
    const buy = async ({ token }) => {
      const seen = stock;
      await sleep(3);
      stock = seen - 1;
      tokens.push(token);
    };
    await Promise.all(range(12).map(() => locks.withLock(kind.name, buy, { ...kind.rival, wait: "50s" })));
    expect(stock).toBe(0);
    expect(tokens).toEqual([...new Set(tokens)].sort((a, b) => a - b));
    expect(tokens.every(Number.isSafeInteger)).toBe(true);
  });

  test("withLock returns the value, passes on an error, and releases either way", async () => {
    const { within, locks } = await setUpKind(kind);
    expect(await within(() => 42)).toBe(42);
    const boom = new Error("boom");
    expect(await failure(within(() => Promise.reject(boom)))).toBe(boom);
    await untilFree(locks, "a");
  });

  test("`await using` releases, and a second release is harmless", async () => {
    const { take, rivalTakes } = await setUpKind(kind);
    const lease = await take();
    await Promise.all([lease[Symbol.asyncDispose](), lease.release()]);
    const rival = await rivalTakes();
    await lease.release();
    await expect(rival.checkpoint()).resolves.toBeUndefined();
  });

  test("the signal aborts before a rival enters", async () => {
    const { take, rivalTakes } = await setUpKind(kind, { simulated: true });
    const lease = await take({ ttl: 300 });
    await rivalTakes();
    expect(lease.signal.reason).toMatchObject(lostBecause("lapsed"));
  });

  test("a checkpoint extends the lease, and never shortens it", async () => {
    const { take, locks } = await setUpKind(kind);
    const lease = await take({ ttl: "5s" });
    await lease.checkpoint("1min");
    await lease.checkpoint("1s");
    expect(lease.remainingMs()).toBeGreaterThan(50_000);
    await expect.poll(async () => (await holdersOf(locks, "a"))[0].remainingMs).toBeGreaterThan(50_000);
  });

  test("a lapsed lease is not revived, even after a rival has come and gone", async () => {
    const { take, rivalTakes, locks } = await setUpKind(kind, { simulated: true });
    const lease = await take({ ttl: 300 });
    await (await rivalTakes()).release();
    expect(await failure(lease.checkpoint())).toMatchObject({ name: "LeaseLostError" });
    await untilFree(locks, "a");
  });

  test("releasing a lapsed lease says so, and leaves its successor alone", async () => {
    const { take, rivalTakes, rivalTries } = await setUpKind(kind, { simulated: true });
    const lease = await take({ ttl: 300 });
    const rival = await rivalTakes();
    expect(await failure(lease.release())).toMatchObject({ name: "LeaseLostError" });
    await lease.release();
    await rival.checkpoint();
    expect(await rivalTries()).toBeNull();
  });

  test("a callback that outlives its lease gives LeaseLostError with its result, or its own error", async () => {
    const { within } = await setUpKind(kind, { simulated: true });
    const lost = await failure(within(({ signal }) => aborted(signal).then(() => "receipt"), { ttl: 300 }));
    expect(lost).toMatchObject(lostBecause("lapsed"));
    expect(lost.result).toBe("receipt");

    const own = new Error("mine");
    const failing = ({ signal }) => aborted(signal).then(() => Promise.reject(own));
    expect(await failure(within(failing, { ttl: 300 }))).toBe(own);
  });

  test("an aborted wait rejects with the signal's reason and leaves the queue", async () => {
    const { take, rivalTakes, locks } = await setUpKind(kind, { simulated: true });
    const rival = await rivalTakes();
    const signal = AbortSignal.timeout(150);
    expect(await failure(take({ signal }))).toBe(signal.reason);
    expect((await locks.inspect("a")).waiters).toBe(0);
    await rival.release();
    await untilFree(locks, "a");
  });

  test("`reenter` counts holds, and the lock is free after the last", async () => {
    const { take, locks, rivalTries, rivalTakes } = await setUpKind(kind);
    const outer = await take({ ttl: "20s" });
    const inner = await take({ reenter: outer, ttl: "1s" });
    expect(inner.token).toBe(outer.token);
    await expect.poll(() => holdersOf(locks, "a")).toMatchObject([{ holds: 2 }]);
    expect(inner.remainingMs()).toBeGreaterThan(10_000);

    await outer.release();
    expect(await rivalTries()).toBeNull();
    await inner.checkpoint();
    await inner.release();
    await rivalTakes();
  });

  test("a nested withLock re-enters under the same token, if told to", async () => {
    const { within } = await setUpKind(kind, { reenter: true });
    const [outer, inner] = await within(async ({ token }) => [token, await within((lease) => lease.token)]);
    expect(inner).toBe(outer);
  });

  test("a hand-off keeps the lock for exactly one taker", async () => {
    const { within, others, rivalTries, rivalTakes } = await setUpKind(kind);
    const first = await within(async (lease) => ({ lease, ticket: await lease.handOff({ ttl: "20s" }) }));
    expect(first.lease.signal.reason).toMatchObject(lostBecause("handed-off"));
    expect(await rivalTries()).toBeNull();

    const takers = await Promise.allSettled([others.resume(first.ticket), others.resume(first.ticket)]);
    const winners = takers.filter(({ value }) => value).map(({ value }) => value);
    expect(winners).toHaveLength(1);
    expect(takers.find(({ reason }) => reason).reason).toMatchObject(lostBecause("spent"));
    expect(winners[0].token).toBeGreaterThan(first.lease.token);
    expect(winners[0].remainingMs()).toBeGreaterThan(20_000);
    await winners[0].release();
    await rivalTakes();
  });

  test("a forced holder learns of it at its next checkpoint", async () => {
    const { take, others, events } = await setUpKind(kind);
    const lease = await take();
    expect(await others.forceRelease("a", { token: lease.token })).toBe(true);
    expect(await failure(lease.checkpoint())).toMatchObject({ name: "LeaseLostError" });
    expect(lease.signal.aborted).toBe(true);
    expect(await failure(lease.release())).toMatchObject({ name: "LeaseLostError" });
    expect(events.filter(({ type }) => type === "lost")).toHaveLength(1);
  });

  test("every key that it leaves has an expiry", async () => {
    const { take, rivalTries, sites } = await setUpKind(kind);
    const lease = await take();
    await rivalTries();
    await lease.release();
    for (const site of sites) {
      for (const key of await site.command("KEYS", "*"))
        expect(await site.command("PTTL", key)).toBeGreaterThan(0);
    }
  });
});
