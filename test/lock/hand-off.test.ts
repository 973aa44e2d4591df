import { expect, test } from "vitest";
import { failure, holdersOf, invalid, lostBecause, range, untilFree } from "../support/helpers.js";
import { setUp } from "../support/site.js";

test("the enclosing withLock leaves a handed-off lock held, and the taker restarts the first ttl", async () => {
  const { locks, site } = await setUp();
  const handOff = (lease) => lease.handOff({ ttl: "1h" });
  const ticket = await locks.withLock("a", handOff, { ttl: "20s", label: "export" });
  expect((await holdersOf(locks, "a"))[0].remainingMs).toBeGreaterThan(3_000_000);

  const [holder] = await site.locks().resume(`${ticket}\n`, () => holdersOf(locks, "a"));
  expect(holder).toMatchObject({ label: "export" });
  expect(holder.heldMs + holder.remainingMs).toBe(20_000);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("a ticket that is delivered five times at once has one taker", async () => {
  const { locks, site } = await setUp();
  const ticket = await (await locks.acquire(["a", "b"])).handOff();
  const takers = await Promise.allSettled(range(5).map(() => site.locks().resume(ticket)));
  const refusals = takers.filter(({ status }) => status === "rejected").map(({ reason }) => reason);
  expect(refusals).toMatchObject(range(4).map(() => lostBecause("spent")));
});

test("a ticket that nobody takes frees the lock, and is spent", async () => {
  const { locks } = await setUp();
  const ticket = await (await locks.acquire("a")).handOff({ ttl: 200 });
  await untilFree(locks, "a");
  expect(await failure(locks.resume(ticket))).toMatchObject(lostBecause("spent"));
});

test("a damaged ticket is refused by name, without being quoted", async () => {
  const { locks } = await setUp();
  const ticket = await (await locks.acquire("a")).handOff();
  for (const damaged of [ticket.slice(0, -8), "", undefined, { ticket }]) {
    const error = await failure(locks.resume(damaged));
    expect(error).toMatchObject(invalid("ticket"));
    expect(error.message).not.toContain(ticket.slice(8, 30));
  }
});
