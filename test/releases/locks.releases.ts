import { describe, expect, test } from "vitest";
import { holdersOf, lostBecause, range, untilFree } from "../support/helpers.js";
import { AWKWARD_TEXT, DIRECTIONS, sideBySide } from "./side-by-side.js";

/** `options` take the lock, and `rival` are options that conflict with that. */
const KINDS = [
  { kind: "mutex" },
  { kind: "mutex with an awkward name", name: AWKWARD_TEXT },
  { kind: "fair", options: { fair: true } },
  { kind: "read", options: { mode: "read" }, rival: {} },
  { kind: "write", rival: { mode: "read" } },
  { kind: "semaphore", options: { limit: 3, permits: 2 } },
  { kind: "multi", name: ["b", "a", "c"], rivalName: ["d", "c"] },
  { kind: "quorum", nodes: 3 },
];

describe.each(DIRECTIONS)("$direction", (direction) => {
  describe.each(KINDS)("$kind", ({ name = "a", rivalName = name, options = {}, rival = options, nodes }) => {
    test("excludes the other release, and tokens rise", async () => {
      const { writer, reader } = await sideBySide(direction, { nodes });
      const before = await writer.locks.acquire(name, options);
      expect(await reader.locks.tryAcquire(rivalName, rival)).toBeNull();
      await before.checkpoint();
      await before.release();

      const between = await reader.locks.acquire(rivalName, rival);
      expect(between.token).toBeGreaterThan(before.token);
      expect(await writer.locks.tryAcquire(name, options)).toBeNull();
      await between.release();
      expect((await writer.locks.acquire(name, options)).token).toBeGreaterThan(between.token);
    });

    test("a ticket resumes once, with no gap and on its original terms", async () => {
      const { writer, reader } = await sideBySide(direction, { nodes });
      const given = await writer.locks.acquire(name, { ...options, ttl: "10min" });
      const ticket = await given.handOff({ ttl: "1min" });
      expect(await reader.locks.tryAcquire(rivalName, rival)).toBeNull();

      const taken = await reader.locks.resume(ticket);
      expect(taken.name).toEqual(given.name);
      expect(taken.token).toBeGreaterThan(given.token);
      expect(taken.remainingMs()).toBeGreaterThan(9 * 60_000);
      expect(await writer.locks.tryAcquire(rivalName, rival)).toBeNull();
      await expect(writer.locks.resume(ticket)).rejects.toMatchObject(lostBecause("spent"));

      await taken.release();
      expect((await writer.locks.acquire(rivalName, rival)).token).toBeGreaterThan(taken.token);
    });
  });

  test("a lapsed lease passes on, and cannot be revived", async () => {
    const { writer, reader } = await sideBySide(direction);
    const lapsed = await writer.locks.acquire("a", { ttl: 300 });
    const next = await reader.locks.acquire("a");
    expect(lapsed.signal.aborted).toBe(true);
    expect(next.token).toBeGreaterThan(lapsed.token);
    await expect(lapsed.release()).rejects.toBeInstanceOf(writer.LeaseLostError);
    expect(await holdersOf(writer.locks, "a")).toMatchObject([{ token: next.token }]);
  });

  test("a downgraded lease shares with the other's readers, and keeps out its writers", async () => {
    const { writer, reader } = await sideBySide(direction);
    const lease = await writer.locks.acquire("a");
    await lease.downgrade();
    const shared = await reader.locks.acquire("a", { mode: "read", wait: 0 });
    await shared.release();
    expect(await reader.locks.tryAcquire("a")).toBeNull();
  });

  test("permits add up to one limit", async () => {
    const { writer, reader } = await sideBySide(direction);
    await writer.locks.acquire("a", { limit: 5, permits: 3 });
    await reader.locks.acquire("a", { limit: 5, permits: 2, wait: 0 });
    expect(await writer.locks.tryAcquire("a", { limit: 5 })).toBeNull();
    expect(await reader.locks.tryAcquire("a", { limit: 6 }), "a larger limit").toBeNull();
  });

  test("the smallest of a semaphore's limits binds", async () => {
    const { writer, reader } = await sideBySide(direction);
    await reader.locks.acquire("a", { limit: 5 });
    await writer.locks.acquire("a", { limit: 2 });
    expect(await reader.locks.tryAcquire("a", { limit: 5 })).toBeNull();
  });

  test("a multi-lock's names outlast the other's poll", async () => {
    const { writer, reader } = await sideBySide(direction);
    await writer.locks.acquire(["a1", "b 2"]);
    await reader.locks.tryAcquire("a1", { wait: 50 });
    expect(await holdersOf(reader.locks, "a1")).toMatchObject([{ names: ["a1", "b 2"] }]);
  });

  test("a stuck multi-lock whose names are too long to store is counted, and can be forced", async () => {
    const { writer, reader } = await sideBySide(direction);
    const names = range(5).map((index) => `${index}`.repeat(1000));
    const { token } = await writer.locks.acquire(names);
    await expect(writer.locks.acquire(names[0], { wait: 2100 })).rejects.toThrow("busy");
    expect(await reader.locks.tryAcquire(names[0])).toBeNull();
    expect(await holdersOf(reader.locks, names[0])).toMatchObject([{ token, nameCount: 5 }]);
    expect(await reader.locks.forceRelease(names, { token })).toBe(true);
    expect(await writer.locks.tryAcquire(names)).not.toBeNull();
  });

  test("a holder is listed and shown whole, under an awkward prefix", async () => {
    const { writer, reader } = await sideBySide(direction, { prefix: "my shop" });
    const outer = await writer.locks.acquire(AWKWARD_TEXT, { label: AWKWARD_TEXT });
    const inner = await writer.locks.acquire(AWKWARD_TEXT, { reenter: outer });
    await inner.checkpoint("10min");

    const holders = [{ token: outer.token, mode: "write", holds: 2, label: AWKWARD_TEXT }];
    expect((await reader.locks.list()).locks).toMatchObject([{ name: AWKWARD_TEXT, holders, waiters: 0 }]);
    const [holder] = await holdersOf(reader.locks, AWKWARD_TEXT);
    expect(holder.remainingMs).toBeGreaterThan(9 * 60_000);
    await inner.release();
    await outer.release();
    await untilFree(reader.locks, AWKWARD_TEXT);
  });

  test("a holder learns that the other release forced it out", async () => {
    const { writer, reader } = await sideBySide(direction);
    const lease = await writer.locks.acquire("a");
    expect(await reader.locks.forceRelease("a", { token: lease.token })).toBe(true);
    await expect(lease.checkpoint()).rejects.toMatchObject(lostBecause("forced"));
  });
});
