import { inspect } from "node:util";
import { expect, test, vi } from "vitest";
import { failure } from "../support/helpers.js";
import { startSite } from "../support/site.js";

/** Loads the package afresh, as each bundle of an application does. */
async function copy() {
  vi.resetModules();
  return {
    ...(await import("edgelock")),
    ...(await import("edgelock/objects")),
    ...(await import("edgelock/http")),
    ...(await import("../../src/core/platform.js")),
  };
}

const one = await copy();
const other = await copy();
const ERRORS = Object.keys(one).filter((name) => /.Error$/.test(name) && name !== "LockError");

const locksOfOne = async () => one.createLocks({ redis: (await startSite()).client() });

test.each(ERRORS)("%s is of its own class and no other, in either copy", (name) => {
  const error = new one[name]("lapsed");
  expect(other[name]).not.toBe(one[name]);
  for (const classes of [one, other]) {
    expect(ERRORS.filter((each) => error instanceof classes[each])).toEqual([name]);
    expect(error).toBeInstanceOf(classes.LockError);
  }
});

test("a user's subclass matches only its own errors, which are still ours in either copy", () => {
  class SoldOut extends one.LockBusyError {
    name = "SoldOut";
  }
  class Own extends one.LockError {}
  expect(new SoldOut("", 1)).toBeInstanceOf(SoldOut);
  expect(new SoldOut("", 1)).toBeInstanceOf(other.LockBusyError);
  expect(new one.LockBusyError("", 1)).not.toBeInstanceOf(SoldOut);
  expect(new SoldOut("", 1)).not.toBeInstanceOf(Own);
  expect(new Own()).toBeInstanceOf(other.LockError);
  expect(new Own()).not.toBeInstanceOf(other.LockBusyError);
});

test("a name does not make an error ours", () => {
  const namesake = Object.assign(new Error(), { name: "LockBusyError" });
  const values = [namesake, null, undefined, "LockBusyError", Object.create(null), one.LockBusyError];
  expect(values.filter((value) => value instanceof one.LockError)).toEqual([]);
});

test("a guard and an object take another copy's client, and understand its errors", async () => {
  const locks = await locksOfOne();
  const deliver = () => guarded(new Request("http://localhost/", { method: "POST", body: "{}" }));
  const statuses = [];
  const guarded = other.webhookGuard(
    locks,
    { name: "shop", verify: () => true, key: () => "1", wait: 0 },
    async () => {
      statuses.push((await deliver()).status);
      return new Response("done");
    },
  );
  for (const _ of ["first", "duplicate"]) statuses.push((await deliver()).status);
  expect(statuses).toEqual([409, 200, 200]);
  expect(await other.counter(locks, "n").add(2)).toBe(2);
});

test("fenced takes another copy's lease, whose log shows no hold id", async () => {
  const lease = await (await locksOfOne()).acquire("a");
  await other.fenced(lease).set("stock", 1);
  expect(await one.fenced(lease).get("stock")).toBe(1);
  expect(inspect(lease, { showHidden: true, depth: null })).not.toMatch(/[0-9a-f]{32}/);
  await lease.release();
  expect(await failure(other.fenced(lease).get("stock"))).toBeInstanceOf(other.LeaseLostError);
});

test("a call sees the enclosing calls of both copies", async () => {
  const redis = (await startSite()).client();
  const [first, second] = [one, other].map(({ createLocks }) => createLocks({ redis, wait: 0 }));
  await first.withLock("a", () =>
    second.withLock("b", async () => {
      expect((await failure(second.acquire("a"))).message).toMatch(/An enclosing call holds it/);
      expect(await first.withLock("a", () => "again", { reenter: true })).toBe("again");
    }),
  );
});

test("the waitUntil that one copy got from Workers serves the other", async ({ onTestFinished }) => {
  const locks = await locksOfOne();
  const waitUntil = vi.fn();
  other.useWorkersWaitUntil(waitUntil);
  onTestFinished(() => other.useWorkersWaitUntil(undefined));
  await locks.withLock("a", () => {});
  expect(waitUntil).toHaveBeenCalled();
});
