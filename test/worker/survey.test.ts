import { counter } from "edgelock/objects";
import { expect, test } from "vitest";
import { scriptNameOf } from "../../tooling/scripts.js";
import { ADMIN_KEY, problem, useApi } from "../support/api.js";
import { unavailable } from "../support/faults.js";
import { addOtherKeys, dropNames, range, untilWaiting } from "../support/helpers.js";

const { api, site } = useApi();

const hold = (name, options) => site.locks(options).acquire(name, { ttl: "10min" });
const lock = (name) => ({ kind: "lock", name });
const inspect = async (targets) => (await api.ok("locks/inspect-many", { targets })).locks;

test("keys/role tells the keys apart without asking Redis", async () => {
  expect(await api.ok("keys/role", {})).toEqual({ role: "api" });
  expect(await api.ok("keys/role", {}, { key: ADMIN_KEY })).toEqual({ role: "admin" });
  expect(site.requests).toEqual([]);
});

test("one scan finds every kind, and nothing of an object or another prefix", async () => {
  await hold("a {é}*");
  await hold("theirs", { prefix: "edgelock:lock" });
  await api.ok("guards/claim", { key: "k", kind: "singleFlight" });
  await counter(site.locks(), "visits").add(1);
  site.requests.length = 0;
  const { found, ...rest } = await api.ok("locks/scan", { cursor: null });
  expect(found.sort((a, b) => a.kind.localeCompare(b.kind))).toEqual([
    lock("a {é}*"),
    { kind: "singleFlight", name: "k" },
  ]);
  expect([rest, site.requests]).toEqual([{ scannedKeys: 1000 }, ["SCAN"]]);
});

test("a long scan gives the database's size once, and goes on without it", async () => {
  await addOtherKeys(site, 3);
  await hold("a");
  const pages = [await api.ok("locks/scan", {})];
  while (pages.at(-1).cursor)
    pages.push(await api.ok("locks/scan", { cursor: pages.at(-1).cursor, pages: 10 }));
  expect(pages.flatMap(({ totalKeys = [] }) => totalKeys)).toEqual([3001]);
  expect(pages.flatMap(({ found }) => found)).toEqual([lock("a")]);
  site.harm("DBSIZE", unavailable);
  expect(await api.ok("locks/scan", {})).not.toHaveProperty("totalKeys");
});

test("inspect-many gives each lock and claim in use once, in a script for each 500", async () => {
  await hold("599");
  await api.ok("guards/claim", { key: "599", label: "cron" });
  const targets = [
    ...range(600).map((index) => lock(String(index))),
    lock("599"),
    { kind: "once", name: "599" },
  ];
  expect(await inspect(targets)).toMatchObject([lock("599"), { kind: "once", holders: [{ label: "cron" }] }]);
  expect(site.commands.map(scriptNameOf).filter((name) => name === "inspect")).toHaveLength(2);
});

test("a multi-lock's dropped names are restored, without a stranger that has the same token", async () => {
  await hold(["a", "b", "c"]);
  for (const name of ["a", "b", "c"]) await dropNames(site, name);
  const record = await site.command("GET", "edgelock:lock:{a}");
  const [id] = record.match(/(?<=#)\w{32}/);
  await site.command("SET", "edgelock:lock:{stranger}", record.replace(id, "f".repeat(32)));
  const locks = await inspect(["a", "b", "stranger"].map(lock));
  expect(locks.map(({ holders }) => holders[0].names)).toEqual([["a", "b"], ["a", "b"], undefined]);
  expect(JSON.stringify(locks)).not.toContain(id);
  expect(locks[0].holders[0].nameCount).toBe(3);
});

test("a caller that waits for two of the names counts once", async () => {
  await hold(["a", "b"]);
  const controller = new AbortController();
  const waits = [["a", "b"], "b"].map((name) => site.locks().acquire(name, { signal: controller.signal }));
  await untilWaiting(site.locks(), "b", 2);
  expect(await api.ok("locks/inspect-many", { targets: ["a", "b"].map(lock) })).toMatchObject({ waiting: 2 });
  controller.abort();
  await Promise.allSettled(waits);
});

test("a lock's label is shown even if it looks like a request's fingerprint", async () => {
  const label = "ab".repeat(16);
  await site.locks().acquire("a", { label });
  expect(await inspect([lock("a")])).toMatchObject([{ holders: [{ label }] }]);
});

test.for([
  ["locks/scan", { cursor: "next" }, "cursor"],
  ["locks/scan", { pages: 11 }, "pages"],
  ["locks/inspect-many", { targets: [lock("")] }, "targets"],
  ["locks/inspect-many", { targets: range(5001).map(() => lock("a")) }, "targets"],
])("%s refuses bad input, case %#", async ([path, body, field]) => {
  expect(await api.call(path, body)).toMatchObject(problem(400, { field }));
  expect(site.requests).toEqual([]);
});
