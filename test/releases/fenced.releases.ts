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
