import { createLocks, transaction } from "edgelock";
import { describe, expect, test } from "vitest";
import { scriptFor, scriptNameOf } from "../../tooling/scripts.js";
import {
  answer,
  deliverTwice,
  hang,
  hangReply,
  holdBack,
  loseReply,
  loseRequest,
  unavailable,
} from "../support/faults.js";
import { BUSY, failure, holdersOf, invalid, range, sleep } from "../support/helpers.js";
import { isRealRedis, setUp } from "../support/site.js";
import { balances, bank, transfer } from "./bank.js";

const ONCE = { once: ["transfer", 1] };
const UNKNOWN = { name: "CommitUnknownError" };

describe.each(["begin", "commit"])("a %s", (script) => {
  test.each([loseRequest, loseReply, deliverTwice, hangReply])(
    "that meets $name counts once",
    async (fault) => {
      const { site, locks } = await bank();
      site.harm(script, fault);
      expect(await transfer(locks, 30)).toBe(70);
      expect(await balances(site)).toEqual(["70", "130"]);
    },
  );

  test.each([50_000, 120_000])("that lands %i ms late undoes no later transaction", async (lateMs) => {
    const { site, locks } = await bank();
    const late = holdBack(loseRequest);
    site.harm(script, late);
    await transfer(locks, 30);
    await transfer(locks, -30);
    await sleep(lateMs).then(late.deliver);
    expect(await balances(site)).toEqual(["100", "100"]);
  });
});

test("a commit with no answer for long is unknown, and the background then only releases", async () => {
  const { site, locks } = await bank();
  const late = holdBack(loseRequest);
  site.harm("commit", late, Infinity);
  expect(await failure(transfer(locks, 30))).toMatchObject(UNKNOWN);
  await sleep(2000).then(late.deliver);
  expect(site.requests).toEqual(["begin", ...Array(11).fill("commit"), "release"]);
  expect(await balances(site)).toEqual(["100", "100"]);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

describe.each([
  ["503", unavailable],
  ["nothing", hang],
  ["ERR internal error", answer(500, { error: "ERR internal error" })],
])("when Redis answers %s", (_, fault) => {
  describe.each([200, 10_000])("for %i ms", (outageMs) => {
    test.each([true, false])(
      "a commit ends in a definite answer, if its first try landed: %s",
      async (lands) => {
        const { site, locks } = await bank();
        site.harm("commit", async (forward) => {
          site.harm("*", fault, Infinity);
          sleep(outageMs).then(site.heal);
          return (lands ? forward() : sleep(0)).then(fault);
        });
        expect(await transfer(locks, 30)).toBe(70);
        expect(await balances(site)).toEqual(["70", "130"]);
      },
    );
  });
});

test("a commit whose receipt a full database refuses is never said to have written nothing", async () => {
  const { site } = await bank();
  // Upstash may check that it is full at each command, where stock Redis checks only a script's first write.
  const FULL = `local redis = setmetatable({ call = function(name, key, ...)
    if name == "SET" and key:find("^edgelock") then error("ERR DB capacity quota exceeded") end
    return redis.call(name, key, ...)
  end }, { __index = redis }) `.replace(
    "return redis.call(name, key, ...)",
    "return key and redis.call(name, key, ...) or redis.call(name)",
  );
  let commits = 0;
  async function exec([command, sha, ...rest]) {
    if (scriptNameOf([command, sha]) !== "commit" || commits++ > 0)
      return site.command(command, sha, ...rest);
    await site.command("EVAL", FULL + scriptFor(sha).parts.join(""), ...rest);
    throw new Error("reply lost");
  }
  expect(await failure(transfer(createLocks({ redis: { exec } }), 30))).toMatchObject(UNKNOWN);
  expect(await balances(site)).toEqual(["70", "130"]);
});

test("a retry that comes after the receipt has gone does not call a commit lost", async () => {
  const { site, locks } = await bank({ timeout: "1min" });
  site.harm("commit", hangReply);
  expect(await failure(transfer(locks, 30))).toMatchObject(UNKNOWN);
});

test("a conflict whose answer is lost is still a conflict", async () => {
  const { site, locks } = await bank();
  site.harm("commit", loseReply);
  const error = await failure(transfer(locks, 30, {}, () => site.command("INCR", "a")));
  expect(error).toMatchObject({ name: "ConflictError" });
});

test.each([loseRequest, loseReply])(
  "with `once`, a repeat after $name on every try counts once",
  async (fault) => {
    const { site, locks } = await bank();
    site.harm("commit", fault, 11);
    expect(await failure(transfer(locks, 30, ONCE))).toMatchObject(UNKNOWN);
    expect(await transfer(locks, 30, ONCE)).toBe(70);
    expect(await balances(site)).toEqual(["70", "130"]);
  },
);

test("duplicates get the first value in one request, from a record that `once`, `peek` and `forget` see", async () => {
  const { site, locks } = await bank();
  const options = { ...ONCE, remember: "1h" };
  const first = range(5).map((index) => transfer(site.locks(), 30, options, () => new Date(index)));
  expect(new Set((await Promise.all(first)).map(Number)).size).toBe(1);
  const value = await first[0];
  site.requests.length = 0;
  expect(await transaction(locks, "other", expect.unreachable, ONCE)).toEqual(value);
  expect(site.requests).toEqual(["begin"]);
  expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 0 });
  expect(await locks.once(ONCE.once, expect.unreachable)).toEqual({ status: "replayed", value });
  expect(await locks.peek(ONCE.once)).toMatchObject({ value, remainingMs: expect.closeTo(3_600_000, -4) });
  await locks.forget(ONCE.once);
  await transfer(locks, 30, ONCE);
  expect(await balances(site)).toEqual(["40", "160"]);
});

test("of two duplicates that list different keys, only one writes", async () => {
  const { site, locks } = await bank();
  const zero = (key, ms) => transaction(locks, key, (tx) => sleep(ms, tx.set(key, 0) ?? key), ONCE);
  expect(await Promise.all([zero("a", 100), zero("b", 200)])).toEqual(["a", "a"]);
  expect(await balances(site)).toEqual(["0", "100"]);
  expect(await holdersOf(locks, "b")).toEqual([]);
});

test("a running claim on the key is busy, at the grant and at the commit", async () => {
  const { site, locks } = await bank();
  const slow = failure(transfer(locks, 30, ONCE, () => sleep(1000, 1)));
  await sleep(100);
  locks.once(ONCE.once, hang);
  expect(await slow).toMatchObject(BUSY);
  expect(await failure(transaction(locks, "a", expect.unreachable, ONCE))).toMatchObject(BUSY);
  expect(await balances(site)).toEqual(["100", "100"]);
});

test("the enclosing run's key, a record with no value and a value that cannot be stored write nothing", async () => {
  const { site, locks } = await bank();
  const inner = () => transfer(locks, 30, ONCE);
  expect(await failure(locks.once(ONCE.once, inner))).toMatchObject(invalid("once"));
  expect(await failure(transaction(locks, "outer", inner, ONCE))).toMatchObject(invalid("once"));
  expect(await failure(transfer(locks, 30, ONCE, () => ({ undo() {} })))).toMatchObject(invalid("value"));
  await locks.once(ONCE.once, () => new Response());
  expect(await failure(inner())).toMatchObject(invalid("once"));
  expect(await balances(site)).toEqual(["100", "100"]);
});

test("a used key with another input is refused, if both runs have one", async () => {
  const { site, locks } = await bank();
  const send = (input) => transfer(locks, 10, { ...ONCE, input });
  expect(await send({ to: "b", cents: 10 })).toBe(90);
  expect(await send({ cents: 10, to: "b" })).toBe(90);
  expect(await send(undefined)).toBe(90);
  expect(await failure(send({ to: "c", cents: 500 }))).toMatchObject(invalid("input"));
  expect(await failure(transfer(locks, 10, { input: 1 }))).toMatchObject(invalid("input"));
  expect(await balances(site)).toEqual(["90", "110"]);
});

test("replayed as a step, it lasts as long as its guard", async () => {
  const { locks } = await bank();
  await transfer(locks, 30, ONCE);
  await locks.once("job", () => transfer(locks, 30, ONCE), { remember: "30d" });
  expect((await locks.peek(ONCE.once)).remainingMs).toBeGreaterThan((await locks.peek("job")).remainingMs);
});

test("as a step, it is remembered for as long as its guard", async () => {
  const { locks } = await bank();
  await locks.once("job", () => transfer(locks, 30, ONCE), { remember: "30d" });
  expect((await locks.peek(ONCE.once)).remainingMs).toBeGreaterThan((await locks.peek("job")).remainingMs);
});

test.runIf(isRealRedis)("a database that fills up takes no write, and the lock is freed", async () => {
  const { site, locks } = await setUp();
  await site.command("MSET", "a", 100, "b", 100);
  const fill = (tx) => tx.del("a") ?? site.command("CONFIG", "SET", "maxmemory", "1");
  expect(await failure(transfer(locks, 30, ONCE, fill))).toMatchObject({ reason: "quota" });
  expect(await balances(site)).toEqual(["100", "100"]);
  expect(await locks.peek(ONCE.once)).toEqual({ status: "absent" });
  expect(await holdersOf(locks, "a")).toEqual([]);
});
