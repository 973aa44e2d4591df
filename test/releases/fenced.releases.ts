import { expect, test } from "vitest";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

const [oldThenNew] = DIRECTIONS;

test("a poll by 0.1.0 does not let a repeated fenced write undo a later one", async () => {
  const { writer: old, reader: current } = await sideBySide(oldThenNew);
  const sent = [];
  const exec = (command) => sent.push(command) && current.redis.exec(command);
  const data = current.fenced(await current.createLocks({ redis: { exec } }).acquire("a"));
  await data.set("stock", 1);
  const first = sent.at(-1);
  await data.set("stock", 2);
  expect(await old.locks.tryAcquire("a", { wait: 50 })).toBeNull();
  await current.redis.exec(first);
  expect(await data.get("stock")).toBe(2);
});

test("the ttl of a ticket from 0.1.0 counts as chosen", async () => {
  const { writer: old, reader: current } = await sideBySide(oldThenNew);
  const passedOn = async (lease) => (await current.locks.resume(await lease.handOff())).handOff();
  const hasDefaultTtl = (ticket) => JSON.parse(Buffer.from(ticket.split(".")[1], "base64url"))[8];
  expect(hasDefaultTtl(await passedOn(await old.locks.acquire("a")))).toBe(false);
  expect(hasDefaultTtl(await passedOn(await current.locks.acquire("b")))).toBe(true);
});
