import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, hang, loseReply, unavailable } from "../support/faults.js";
import { failure, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const namesIn = ({ locks }) => locks.map(({ name }) => name);
const plainReplies = (site) =>
  site.locks({ redis: site.client({ responseEncoding: false }), timeout: "1min" });

test("list sends SCAN as a command, and never the same request twice", async () => {
  const { site, locks } = await setUp();
  await locks.acquire(["1", "true", '"a"']);
  for (const _ of range(2)) expect(namesIn(await locks.list()).sort()).toEqual(['"a"', "1", "true"]);
  const scans = site.commands.filter(([command]) => command === "SCAN");
  expect(new Set(scans.map(String)).size).toBe(2);
});

test.each([
  ["a lost reply", loseReply],
  ["a 503", unavailable],
  ["silence", hang],
  ["a null", answer(200, { result: null })],
  ["a page without keys", answer(200, { result: ["0"] })],
  ["a stranger's keys", answer(200, { result: ["0", ["other"]] })],
])("list tries again after %s, and fails if that lasts", async (_, fault) => {
  const { site, locks } = await setUpSimulated();
  await locks.acquire("a");
  site.harm("SCAN", fault);
  expect(namesIn(await locks.list())).toEqual(["a"]);
  site.harm("SCAN", fault, Infinity);
  expect(await failure(locks.list())).toMatchObject({ name: "RedisUnavailableError" });
});

test.each(["7", "9007199254740993", "10000000000000000000", "18446744073709551615"])(
  "the cursor %s keeps its digits",
  async (cursor) => {
    const { site } = await setUp();
    site.harm("SCAN", answer(200, { result: [cursor, []] }));
    expect(await plainReplies(site).list()).toEqual({ locks: [], cursor });
  },
);

test("list takes a page of over 5,000 names, with a lock of 2,000 holders among them", async () => {
  const { site } = await setUp();
  const keys = range(5100).map((index) => `edgelock:lock:{${index}}`);
  const now = Date.now();
  const holder = (token) => `${token} r 1 0 ${now} ${now + 600_000} #${String(token).padStart(32, "0")} ;`;
  const holders = range(2000).map((index) => holder(index + 1));
  await site.command("SET", keys[5099], `v1 2000 0 \n${holders.join("")}\n\n`);
  site.harm("SCAN", answer(200, { result: ["0", keys] }));
  const { locks } = await plainReplies(site).list();
  expect(locks.map(({ name, holders }) => [name, holders.length])).toEqual([["5099", 2000]]);
});
