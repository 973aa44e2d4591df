import { expect, test } from "vitest";
import { gate } from "../support/helpers.js";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

const [, newThenOld] = DIRECTIONS;
const CACHED = { cacheFor: "1min" };

test("0.1.0 takes a richer value or a redirect for finished work, and never for another value", async () => {
  const { writer: current, reader: old } = await sideBySide(newThenOld);
  await current.locks.once("date", () => new Date());
  await current.locks
    .once("redirect", () => Promise.reject(Response.redirect("http://localhost/")))
    .catch(() => {});
  for (const key of ["date", "redirect"])
    expect(await old.locks.once(key, expect.unreachable)).toEqual({ status: "done" });
});

test.each([
  ["a richer value", () => new Date(), false],
  ["an invalidated load", () => "stale", true],
  ["a load that fails", () => JSON.parse("{"), false],
])("0.1.0 waits out %s, and then loads for itself", async (_, answer, isInvalidated) => {
  const { writer: current, reader: old } = await sideBySide(newThenOld);
  const [started, finish] = [gate(), gate()];
  const loading = current.locks
    .singleFlight("k", () => started.open() ?? finish.opened.then(answer), CACHED)
    .catch(() => {});
  await started.opened;
  if (isInvalidated) await current.locks.invalidate("k");
  let hasFinished = false;
  const waiting = old.locks.singleFlight("k", () => ({ hasFinished }), CACHED);
  await expect(old.locks.singleFlight("k", expect.unreachable, { ...CACHED, wait: 100 })).rejects.toThrow(
    "still being loaded",
  );
  hasFinished = true;
  finish.open();
  expect(await waiting).toEqual({ hasFinished: true });
  await loading;
});

test("0.1.0 does not misread a claim's label or a multi-lock's names", async () => {
  const { writer: current, reader: old } = await sideBySide(newThenOld);
  const duplicate = async () => [
    await old.locks.once("k", expect.unreachable),
    (await current.locks.peek("k")).label,
  ];
  expect((await current.locks.once("k", duplicate, { label: "cron" })).value).toEqual([
    { status: "running" },
    "cron",
  ]);

  const lease = await current.locks.acquire(["a1", "b 2"], { label: "move" });
  expect((await old.locks.inspect("a1")).holders).toMatchObject([
    { token: lease.token, label: "move", holds: 1 },
  ]);
  expect(await old.locks.tryAcquire("b 2")).toBeNull();
  await lease.release();
});

test("0.1.0 sees the smallest of a semaphore's limits", async () => {
  const { writer: current, reader: old } = await sideBySide(newThenOld);
  await old.locks.acquire("a", { limit: 5 });
  await current.locks.acquire("a", { limit: 2 });
  await expect(old.locks.tryAcquire("a", { limit: 5 })).rejects.toThrow("limit is 2");
  expect(await old.locks.tryAcquire("a", { limit: 2 })).toBeNull();
});

test("0.1.0 replays what onceEach recorded, and takes no stale value", async () => {
  const { writer: current, reader: old } = await sideBySide(newThenOld);
  await current.locks.onceEach(["a", "b"], (key) => key);
  expect(await old.locks.once("b", expect.unreachable)).toEqual({ status: "replayed", value: "b" });
  await current.locks.singleFlight("k", () => "stale", { cacheFor: () => "0s", staleFor: "1h" });
  expect(await old.locks.singleFlight("k", () => "fresh", CACHED)).toBe("fresh");
});
