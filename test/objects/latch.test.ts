import { latch } from "edgelock/objects";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { BUSY, failure, invalid, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const LAST = { isLast: true, remaining: 0 };
const notLast = (remaining) => ({ isLast: false, remaining });

test("of a crowd that repeats itself, one id is last, each time, and the surplus is not stored", async () => {
  const { site, locks } = await setUp();
  const parts = latch(locks, "job", { count: "10" });
  const ids = range(45).map((index) => index % 15);
  const answers = await Promise.all(ids.map((id) => parts.countDown(id)));
  const last = ids.filter((_, index) => answers[index].isLast);
  expect(last).toEqual([last[0], last[0], last[0]]);
  const [key] = await site.command("KEYS", "*");
  expect([await site.command("DBSIZE"), await site.command("HLEN", key)]).toEqual([1, 2 + 10]);
});

test("an id counts once however it is typed, and any text is only an id", async () => {
  const { locks } = await setUp();
  const parts = latch(locks, "job", { count: 5 });
  for (const id of [0, "0", 0n]) expect(await parts.countDown(id)).toEqual(notLast(4));
  for (const id of ["left", "count", "中\n*"]) await parts.countDown(id);
  expect([await parts.countDown(["a", 1]), await parts.countDown(0)]).toEqual([LAST, notLast(0)]);
});

test.each([loseRequest, loseReply, deliverTwice])("the last id learns it under $name", async (fault) => {
  const { site, locks } = await setUp();
  const parts = latch(locks, "job", { count: 2 });
  site.harm("latchCountDown", fault);
  expect(await parts.countDown("a")).toEqual(notLast(1));
  site.harm("latchCountDown", fault);
  expect(await parts.countDown("b")).toEqual(LAST);
});

test("a copy that lands an hour late counts nothing", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const parts = latch(locks, "job", { count: 2 });
  const late = holdBack(loseRequest);
  site.harm("latchCountDown", late);
  await parts.countDown("a");
  await clock.pass(3_600_000);
  await late.deliver();
  expect(await parts.countDown("b")).toEqual(LAST);
});

test("another count is refused, and counts nothing", async () => {
  const { locks } = await setUp();
  await latch(locks, "job", { count: 2 }).countDown("a");
  const other = latch(locks, "job", { count: 3 });
  expect(await failure(other.countDown("b"))).toMatchObject(invalid("count"));
  expect(await failure(other.wait())).toMatchObject(invalid("count"));
  expect(await latch(locks, "job", { count: 2 }).countDown("c")).toEqual(LAST);
});

test("a wait ends as busy or with its signal, and stores nothing", async () => {
  const { site, locks } = await setUpSimulated();
  const parts = latch(locks, "job", { count: 2 });
  expect(await failure(parts.wait({ wait: "5s" }))).toMatchObject({ ...BUSY, lock: "job" });
  const signal = AbortSignal.timeout(500);
  expect(await failure(parts.wait({ signal }))).toBe(signal.reason);
  expect(await site.command("DBSIZE")).toBe(0);
});

test("a waiter keeps it past its ttl and rides out an outage, and unused it expires", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const parts = latch(locks, "job", { count: 2, ttl: "1min" });
  await parts.countDown("a");
  const opened = parts.wait({ wait: "10min" });
  await clock.pass(90_000);
  for (const _ of range(4)) site.harm("latchPoll", loseRequest);
  await clock.pass(60_000);
  expect(await parts.countDown("b")).toEqual(LAST);
  await opened;
  await clock.pass(70_000);
  expect(await site.command("KEYS", "*")).toEqual([]);
});

test("a caller with a short ttl does not cut a longer one", async () => {
  const { locks, clock } = await setUpSimulated();
  await latch(locks, "job", { count: 3 }).countDown("a");
  const brief = latch(locks, "job", { count: 3, ttl: "1min" });
  await brief.countDown("b");
  await clock.pass(120_000);
  expect(await brief.countDown("c")).toEqual(LAST);
});
