import { describe, expect, test } from "vitest";
import { range } from "../support/helpers.js";
import { AWKWARD_TEXT, DIRECTIONS, sideBySide, VALUES } from "./side-by-side.js";

async function allEntries(map) {
  const entries = [];
  let cursor;
  do {
    const page = await map.entries({ cursor });
    entries.push(...page.entries);
    cursor = page.cursor;
  } while (cursor);
  return entries;
}

describe.each(DIRECTIONS)("$direction", (direction) => {
  /** One object, as the writer and as the reader open it. */
  async function openBoth(kind, options) {
    const { writer, reader } = await sideBySide(direction);
    return [writer, reader].map((side) => side[kind](side.locks, AWKWARD_TEXT, options));
  }

  test("a rate limiter has one window", async () => {
    const [writer, reader] = await openBoth("rateLimiter", { limit: 5, per: "1h" });
    await writer.tryAcquire(2);
    await writer.tryAcquire();
    const refusal = await reader.tryAcquire(3);
    expect(refusal).toMatchObject({ allowed: false, remaining: 2 });
    expect(refusal.retryAfterMs / 3_600_000).toBeCloseTo(1, 1);
    expect(await reader.tryAcquire(2)).toMatchObject({ allowed: true, remaining: 0 });
    expect(await writer.tryAcquire()).toMatchObject({ allowed: false });
  });

  test("a reset shows in both", async () => {
    const [writer, reader] = await openBoth("rateLimiter", { limit: 5, per: "1h" });
    for (const permits of [1, 4]) await writer.tryAcquire(permits);
    await reader.reset();
    expect(await writer.tryAcquire(5)).toMatchObject({ allowed: true, remaining: 0 });
    expect(await reader.tryAcquire()).toMatchObject({ allowed: false });
  });

  test("an inventory has one stock, and each id one order", async () => {
    const [writer, reader] = await openBoth("inventory", { stock: 5, perOwner: 3 });
    await writer.reserve("a", { units: 2, owner: "ann" });
    await writer.reserve("b", { owner: "bob" });
    expect(await reader.peek()).toEqual({ available: 2, reserved: 3, sold: 0 });
    expect((await reader.reserve("c", { units: 3, owner: "cy" })).status).not.toBe("reserved");
    expect((await reader.reserve("d", { units: 2, owner: "ann" })).status).not.toBe("reserved");

    await reader.confirm("a");
    await reader.cancel("b");
    await writer.confirm("a");
    expect(await writer.peek()).toEqual({ available: 3, reserved: 0, sold: 2 });
    await writer.refund("a");
    await reader.refund("a");
    expect(await reader.peek()).toEqual({ available: 5, reserved: 0, sold: 0 });
  });

  test("a latch counts each id once", async () => {
    const [writer, reader] = await openBoth("latch", { count: 2 });
    await writer.countDown("a");
    expect(await reader.countDown("a")).toEqual({ isLast: false, remaining: 1 });
    expect(await reader.countDown("b")).toEqual({ isLast: true, remaining: 0 });
    expect(await writer.countDown("b")).toEqual({ isLast: true, remaining: 0 });
  });

  test("a counter goes on exactly", async () => {
    const [writer, reader] = await openBoth("counter");
    await writer.set(Number.MAX_SAFE_INTEGER - 1);
    expect(await reader.add()).toBe(Number.MAX_SAFE_INTEGER);
    expect(await writer.compareAndSet(Number.MAX_SAFE_INTEGER, -7)).toBe(true);
    expect(await reader.get()).toBe(-7);
  });

  test("a Bloom filter knows the same members, and errs on the same strangers", async () => {
    const [writer, reader] = await openBoth("bloomFilter", { capacity: 500, errorRate: 0.03 });
    const members = range(500).map((index) => (index % 2 ? index : AWKWARD_TEXT + index));
    await writer.add(members);
    expect(await reader.has(members)).toEqual(members.map(() => true));
    expect(await reader.add(members)).toEqual(members.map(() => false));

    const strangers = range(500).map((index) => `stranger ${index}`);
    const answers = await reader.has(strangers);
    expect(answers).toContain(false);
    expect(answers).toEqual(await writer.has(strangers));
  });

  test("a map has every entry, over several pages", async () => {
    const [writer, reader] = await openBoth("mapCache");
    const entries = range(56).map((index) => ({
      key: AWKWARD_TEXT + String(index).padStart(2, "0"),
      value: VALUES[index % VALUES.length],
    }));
    await Promise.all(
      entries.map(({ key, value }, index) => writer.set(key, value, index % 3 ? { ttl: "1h" } : {})),
    );
    expect(await reader.size()).toBe(56);
    expect(await allEntries(reader)).toEqual(entries);
    const { cursor } = await writer.entries();
    expect((await reader.entries({ cursor })).entries).toEqual(entries.slice(50));

    await reader.delete(entries[0].key);
    expect(await allEntries(writer)).toEqual(entries.slice(1));
  });

  test("a map's entry expires when its writer said", async () => {
    const [writer, reader] = await openBoth("mapCache");
    await writer.set("kept", 1);
    await writer.set("brief", 2, { ttl: "100ms" });
    await expect.poll(() => reader.get("brief")).toBeUndefined();
    expect(await reader.get("kept")).toBe(1);
    expect(await reader.size()).toBe(1);
  });

  test("a topic keeps its messages, ids and retention", async () => {
    const { writer, reader } = await sideBySide(direction);
    const written = writer.topic(writer.locks, AWKWARD_TEXT, { retain: VALUES.length });
    const opened = reader.topic(reader.locks, AWKWARD_TEXT);
    const messages = [];
    for (const value of VALUES) messages.push({ id: await written.publish(value), value });
    expect(await opened.read()).toEqual(messages);
    expect(await opened.read({ after: messages[2].id })).toEqual(messages.slice(3));

    for (const value of ["one", "two"]) messages.push({ id: await opened.publish(value), value });
    expect(await written.read()).toEqual(messages.slice(2));
    await expect(opened.read({ after: messages[0].id })).rejects.toBeInstanceOf(reader.MessagesMissedError);
  });

  test("a topic that both publish to in turn keeps exactly its last messages", async () => {
    const sides = await openBoth("topic", { retain: 20 });
    for (const index of range(45)) {
      await sides[Math.floor(index / 7) % 2].publish(index);
      const kept = range(index + 1).slice(-20);
      for (const side of sides) expect((await side.read()).map(({ value }) => value)).toEqual(kept);
    }
  });

  test("a map that both rewrite and delete from shows only its entries", async () => {
    const [writer, reader] = await openBoth("mapCache");
    for (const key of ["a", "b", "!bytes", "#a"]) await writer.set(key, 1);
    await reader.set("a", "longer");
    await reader.delete("b");
    await writer.set("b", 2);
    await reader.delete("!bytes");
    for (const side of [writer, reader]) {
      expect(await side.size()).toBe(3);
      expect((await allEntries(side)).map(({ value }) => value)).toEqual([1, "longer", 2]);
    }
  });

  test("metrics add up", async () => {
    const { writer, reader } = await sideBySide(direction);
    const both = [writer, reader].map(({ redisMetrics, redis }) => redisMetrics({ redis }));
    for (const [index, side] of [writer, reader].entries()) {
      const writes = [];
      const onEvent = (event) => writes.push(both[index].onEvent(event));
      const locks = side.createLocks({ redis: side.redis, onEvent });
      const name = `${AWKWARD_TEXT}:${index}`;
      await locks.withLock(name, () => {});
      const lease = await locks.acquire(name);
      await locks.tryAcquire(name);
      await locks.forceRelease(name, { token: lease.token });
      await expect(lease.checkpoint()).rejects.toBeInstanceOf(side.LeaseLostError);
      await Promise.all(writes);
    }

    const groups = await both[1].read();
    expect(groups).toMatchObject([{ group: AWKWARD_TEXT, acquired: 4, busy: 2, lost: 2 }]);
    const observed = ({ counts }) => counts.reduce((sum, count) => sum + count);
    expect([groups[0].wait, groups[0].hold].map(observed)).toEqual([6, 4]);
    expect(await both[0].read()).toMatchObject([{ acquired: 4, wait: groups[0].wait, hold: groups[0].hold }]);
    for (const metrics of both)
      expect((await metrics.recent()).groups).toMatchObject([{ hold: { count: 4 } }]);
  });
});

describe("a rate limiter's refund", () => {
  async function openBoth() {
    const { writer, reader } = await sideBySide(DIRECTIONS[0]);
    return [writer, reader].map((side) =>
      side.rateLimiter(side.locks, AWKWARD_TEXT, { limit: 20, per: "1h" }),
    );
  }

  test.each([0, 1, 3, 4])(
    "with %i of the previous release's 4 grants before it shows there",
    async (older) => {
      const [previous, current] = await openBoth();
      for (const _ of range(older)) await previous.tryAcquire(2);
      const { grant } = await current.tryAcquire(12);
      for (const _ of range(4 - older)) await previous.tryAcquire(2);
      await current.refund(grant, 5);
      expect(await previous.peek()).toMatchObject({ remaining: 5 });
      await current.refund(grant);
      expect(await previous.tryAcquire(13)).toMatchObject({ allowed: false, remaining: 12 });
      expect(await previous.refund(3)).toEqual({ refunded: 3, remaining: 15 });
      expect(await previous.tryAcquire(15)).toMatchObject({ allowed: true, remaining: 0 });
      expect(await current.tryAcquire()).toMatchObject({ allowed: false });
    },
  );

  test("gives back only what the previous release's refund left of its grant", async () => {
    const [previous, current] = await openBoth();
    const { grant } = await current.tryAcquire(5);
    await previous.tryAcquire(4);
    await previous.refund(3);
    expect(await current.refund(grant)).toEqual({ refunded: 2, remaining: 16 });
  });
});
