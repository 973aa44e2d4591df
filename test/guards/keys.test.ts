import { transaction } from "edgelock";
import { mapCache, rateLimiter } from "edgelock/objects";
import fc from "fast-check";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { failure, invalid } from "../support/helpers.js";

const CACHED = { cacheFor: "1min" };

test("a key with a missing part is refused with the cause, before any request", async () => {
  const { site, locks } = await setUpSimulated();
  const causes = {
    null: ["order:null", "null", "null/7", "a|null|b", "a null b", "user-null", "user-null:cart"],
    NaN: ["page:NaN", "page-NaN"],
    undefined: ["profile:undefined", "user-undefined", "undefined.json", "evt_undefined"],
    "[object ": ["user[object Object]", "a:[object Promise]:b"],
  };
  for (const [cause, keys] of Object.entries(causes)) {
    for (const key of keys) {
      for (const call of [() => locks.once(key, () => 1), () => locks.singleFlight(key, () => 1, CACHED)]) {
        expect(await failure(call()), key).toMatchObject({
          ...invalid("key"),
          message: expect.stringContaining(`"${cause}`),
        });
      }
    }
  }
  for (const key of [[], ["user", undefined], ["user", null], [Number.NaN], ["a", {}], [["a"]], Array(1)])
    expect(await failure(locks.once(key, () => 1))).toMatchObject(invalid("key"));
  expect(site.requests).toEqual([]);
});

test("all else is a key, and invalidate takes any", async () => {
  const { locks } = await setUpSimulated();
  const keys = [
    "anna_null",
    "fix-null-check",
    "nullable",
    "Null",
    "BaNaNa",
    "null.txt",
    "undefinedness",
    "[objects]",
  ];
  for (const key of [...keys, ["search", "undefined behaviour"], ["null"], ["search", "", 1]])
    expect(await locks.once(key, () => 1), String(key)).toMatchObject({ status: "ran" });
  expect(await locks.invalidate("profile:undefined")).toBe(false);
});

test.each([[["credit", ""]], [["credit", "", ""]], [[""]]])(
  "%j has no id, and is a key only to the cache and to calls that look or clear",
  async (key) => {
    const { locks } = await setUpSimulated();
    const refused = invalid("key");
    expect(await failure(locks.once(key, expect.unreachable))).toMatchObject(refused);
    expect(await locks.onceEach([key], expect.unreachable)).toMatchObject([{ error: refused }]);
    expect(await failure(locks.debounce(key, expect.unreachable, { quietFor: "1s" }))).toMatchObject(refused);
    expect(await failure(transaction(locks, "a", expect.unreachable, { once: key }))).toMatchObject(
      invalid("once"),
    );
    expect(await locks.singleFlight(key, () => 1, CACHED)).toBe(1);
    expect(await locks.invalidate(key)).toBe(true);
    expect(await locks.peek(key)).toEqual({ status: "absent" });
    expect(await locks.forget(key)).toBe(false);
  },
);

test("different lists are never one key, and equal ones are", async () => {
  const { locks } = await setUpSimulated();
  const part = fc.constantFrom("a", "a:a", "", "1", 1, 1n, "1n", true, "true", '"a"', "a,a", "a:[]", 'a","a');
  const lists = fc.array(part, { minLength: 1, maxLength: 2 }).filter((key) => key.at(-1) !== "");
  const seen = new Set();
  for (const key of fc.sample(lists, { seed: 3, numRuns: 150 })) {
    const identity = fc.stringify(key);
    expect((await locks.once(key, () => 1)).status, identity).toBe(seen.has(identity) ? "replayed" : "ran");
    seen.add(identity);
  }
  await locks.singleFlight(["search", "null"], () => 1, CACHED);
  expect(await locks.invalidate(["search", "null"])).toBe(true);
});

test.each(["1M", " 3 M "])("a period of %j is refused, with both readings", async (period) => {
  const { locks } = await setUpSimulated();
  const calls = {
    remember: () => locks.once("k", () => 1, { remember: period }),
    cacheFor: () => locks.singleFlight("k", () => 1, { cacheFor: period }),
    per: async () => rateLimiter(locks, "r", { limit: 1, per: period }),
    ttl: () => mapCache(locks, "m").set("k", 1, { ttl: period }),
  };
  for (const [argument, call] of Object.entries(calls))
    expect(await failure(call())).toMatchObject({
      ...invalid(argument),
      message: expect.stringMatching(/minutes.*months/),
    });
});
