import { describe, expect, test } from "vitest";
import { range, sleep, untilWaiting } from "../support/helpers.js";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

describe.each(DIRECTIONS)("$direction", (direction) => {
  test("fair waiters of both releases enter in order of arrival", async () => {
    const { writer, reader } = await sideBySide(direction, { fair: true });
    const holder = await writer.locks.acquire("a");
    const order = [];
    const sections = [];
    for (const [place, { locks }] of [reader, writer, writer, reader].entries()) {
      sections.push(locks.withLock("a", () => order.push(place)));
      for (const side of [writer, reader]) await untilWaiting(side.locks, "a", place + 1);
    }
    await holder.release();
    await Promise.all(sections);
    expect(order).toEqual([0, 1, 2, 3]);
  });

  test.each([
    { kind: "reader", small: { mode: "read" }, large: {} },
    { kind: "single permit", small: { limit: 3 }, large: { limit: 3, permits: 3 } },
  ])("a waiter holds back the other's later $kind, until it gives up", async ({ small, large }) => {
    const { writer, reader } = await sideBySide(direction);
    await reader.locks.acquire("a", small);
    const controller = new AbortController();
    const waiting = writer.locks.acquire("a", { ...large, fair: true, signal: controller.signal });
    await untilWaiting(reader.locks, "a", 1);
    expect(await reader.locks.tryAcquire("a", small)).toBeNull();

    controller.abort();
    await expect(waiting).rejects.toMatchObject({ name: "AbortError" });
    await untilWaiting(reader.locks, "a", 0);
    expect(await reader.locks.tryAcquire("a", small)).not.toBeNull();
  });

  test.each([1, 3])("a crowd of both releases takes turns on %i database(s)", async (nodes) => {
    const { writer, reader } = await sideBySide(direction, { nodes, wait: "30s" });
    const tokens = [];
    let total = 0;
    async function increment(lease) {
      const seen = total;
      tokens.push(lease.token);
      await sleep(5);
      total = seen + 1;
    }
    await Promise.all(range(6).map((index) => (index % 2 ? reader : writer).locks.withLock("a", increment)));
    expect(total).toBe(6);
    expect(tokens).toEqual([...new Set(tokens)].sort((a, b) => a - b));
  });
});
