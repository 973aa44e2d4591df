import { mapCache } from "edgelock/objects";
import { expect, test } from "vitest";
import { range } from "../support/helpers.js";
import { setUp, startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

async function pagesOf(map, betweenPages = () => {}) {
  const pages = [await map.entries()];
  while (pages.at(-1).cursor) {
    await betweenPages(pages.at(-1));
    pages.push(await map.entries({ cursor: pages.at(-1).cursor }));
  }
  return pages.map(({ entries }) => entries);
}

test("an expired entry is invisible, and a new `set` replaces the ttl", async () => {
  const stage = stageOn([await startSite()]);
  const map = mapCache(stage.locks, "m");
  for (const key of ["gone", "also gone", "kept"]) await map.set(key, 1, { ttl: "1min" });
  await map.set("kept", 2);
  expect([await map.get("gone"), await map.size()]).toEqual([1, 3]);
  stage.now += 60_000;
  expect([await map.get("gone"), await map.delete("also gone"), await map.size()]).toEqual([
    undefined,
    false,
    1,
  ]);
  expect(await map.entries()).toEqual({ entries: [{ key: "kept", value: 2 }] });
  expect([await map.delete("kept"), await map.delete("kept")]).toEqual([true, false]);
});

test("expired entries are cleared out a hundred at a time", async () => {
  const site = await startSite();
  const stage = stageOn([site]);
  const map = mapCache(stage.locks, "m");
  for (const index of range(250)) await map.set(`k${index}`, index, { ttl: "1min" });
  const [order] = await site.command("KEYS", "*:map:{m}:order");
  stage.now += 60_000;
  for (const left of [150, 50, 0])
    expect([await map.size(), await site.command("ZCARD", order)]).toEqual([0, left]);
  expect(await site.command("DBSIZE"), "only receipts are left").toBe(250);
});

test("its keys expire with its last entry, and not while one has no ttl", async () => {
  const { site, locks } = await setUp();
  const map = mapCache(locks, "m");
  const lives = () =>
    Promise.all(
      ["", ":expiries", ":order"].map((suffix) => site.command("TTL", `edgelock:map:{m}${suffix}`)),
    );
  await map.set("long", 1, { ttl: "1h" });
  await map.set("for good", 1);
  await map.set("short", 1, { ttl: "1min" });
  expect(await lives()).toEqual([-1, -1, -1]);
  await map.delete("for good");
  expect(await lives()).toEqual(Array(3).fill(expect.closeTo(3600, -2)));
});

test("pages give each entry once, even as entries are deleted or rewritten", async () => {
  const map = mapCache((await setUp()).locks, "m");
  const keys = [...range(120).map(String), "-", "(a", "__proto__", "中\n文"];
  for (const key of keys) await map.set(key, key);
  const change = ({ entries }) =>
    Promise.all([map.delete(entries.at(-1).key), map.set(entries[0].key, 0, { ttl: "1h" })]);
  const pages = await pagesOf(map, change);
  expect(pages).toHaveLength(3);
  expect(
    pages
      .flat()
      .map(({ key, value }) => key === value && key)
      .sort(),
  ).toEqual(keys.sort());
});

test("a page of large values stays small", async () => {
  const map = mapCache((await setUp({ timeout: "30s" })).locks, "m");
  for (const key of "abcde") await map.set(key, key.repeat(1_000_000));
  expect((await pagesOf(map)).map(({ length }) => length)).toEqual([3, 2]);
});
