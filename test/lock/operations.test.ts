import { expect, test } from "vitest";
import { loseReply } from "../support/faults.js";
import { failure, holdersOf, invalid, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";
import { lineUp } from "../support/waiters.js";

async function listedNames(locks, prefix) {
  const names = [];
  let cursor;
  do {
    const page = await locks.list({ prefix, cursor });
    names.push(...page.locks.map(({ name }) => name));
    cursor = page.cursor;
  } while (cursor);
  return [...new Set(names)].sort();
}

test("inspect shows the holder and counts the waiters", async () => {
  const { site, locks } = await setUp();
  expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 0 });
  const label = "import; run 7\n<b>日本</b>";
  const lease = await locks.acquire("a", { label, ttl: "1min" });
  const again = await locks.acquire("a", { reenter: lease });
  const { done } = await lineUp(site, "a", [{}, {}]);
  const { holders, waiters } = await locks.inspect("a");
  expect(waiters).toBe(2);
  expect(holders).toMatchObject([{ token: lease.token, mode: "write", holds: 2, label }]);
  expect(holders[0].heldMs + holders[0].remainingMs).toBe(60_000);
  await Promise.all([lease.release(), again.release(), done]);
});

test("list pages through held locks only, under this client's prefix only", async () => {
  const { locks, site } = await setUp();
  const names = range(1200).map((index) => `order:${index}`);
  for (const hundred of range(12)) await locks.acquire(names.slice(hundred * 100, hundred * 100 + 100));
  await locks.withLock("order:released", () => {});
  await site.locks({ prefix: "other" }).acquire("order:foreign");
  expect(await listedNames(locks)).toEqual(names.toSorted());
  expect(site.count("SCAN")).toBeGreaterThan(1);
});

test.each(["a*", "a?", "a[bc]", "a\\", "{a}", "日本"])(
  "list takes the prefix %s literally",
  async (prefix) => {
    const { locks } = await setUp();
    await locks.acquire(["a", "ab", "abc", `${prefix}1`]);
    expect(await listedNames(locks, prefix)).toEqual([`${prefix}1`]);
  },
);

test("list refuses a cursor that it did not give", async () => {
  const { locks } = await setUp();
  expect(await failure(locks.list({ cursor: "0 MATCH *" }))).toMatchObject(invalid("cursor"));
});

test("forceRelease frees the holder that was seen, and never its successor or a fellow reader", async () => {
  const { locks } = await setUp();
  const stuck = await locks.acquire("a", { mode: "read" });
  const fellow = await locks.acquire("a", { mode: "read" });
  expect(await locks.forceRelease("a", { token: String(stuck.token) })).toBe(true);
  expect(await holdersOf(locks, "a")).toMatchObject([{ token: fellow.token }]);
  await fellow.release();
  const successor = await locks.acquire("a");
  expect(await locks.forceRelease("a", { token: stuck.token })).toBe(false);
  await successor.checkpoint();
  expect(await failure(locks.forceRelease("a"))).toMatchObject(invalid("token"));
});

test("a forceRelease whose reply is lost still says that it freed the holder", async () => {
  const { locks, site } = await setUp();
  const { token } = await locks.acquire("a");
  site.harm("forceRelease", loseReply);
  expect(await locks.forceRelease("a", { token })).toBe(true);
});
