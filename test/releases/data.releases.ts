import { expect, test } from "vitest";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

test.each(DIRECTIONS)("$direction: fenced data passes from one holder to the next", async (direction) => {
  const { writer, reader } = await sideBySide(direction);
  const lease = await writer.locks.acquire("a");
  await writer.fenced(lease).set("stock", 1);
  await reader.locks.forceRelease("a", { token: lease.token });
  const data = reader.fenced(await reader.locks.acquire("a"));
  await expect(writer.fenced(lease).set("stock", 2)).rejects.toBeInstanceOf(writer.LeaseLostError);
  expect(await data.get("stock")).toBe(1);
});

test.each(DIRECTIONS)(
  "$direction: a transaction excludes the other's, and counts once",
  async (direction) => {
    const { writer, reader } = await sideBySide(direction);
    function credit(tx) {
      tx.set("balance", (tx.get("balance") ?? 0) + 5);
      return tx.get("balance");
    }
    async function creditBesideRival(tx) {
      await expect(reader.transaction(reader.locks, ["balance"], credit, { wait: 0 })).rejects.toThrow(
        "busy",
      );
      return credit(tx);
    }
    await writer.transaction(writer.locks, ["balance"], creditBesideRival, { once: "first" });
    expect(await reader.transaction(reader.locks, ["balance"], credit, { once: "first" })).toBe(5);
    expect(await reader.transaction(reader.locks, ["balance"], credit, { once: "second" })).toBe(10);
  },
);
