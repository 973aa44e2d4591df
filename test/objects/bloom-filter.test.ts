import { bloomFilter } from "edgelock/objects";
import { expect, test } from "vitest";
import { failure, invalid, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const named = (kind, count) => range(count).map((index) => `${kind}:${index}`);

test("takes one item or a list, in one request", async () => {
  const { site, locks } = await setUp();
  const filter = bloomFilter(locks, "b", { capacity: "1000", errorRate: "0.001" });
  expect(await filter.has("a")).toBe(false);
  expect(await filter.add(["a", 7, "a", ""])).toEqual([true, true, false, true]);
  expect(await filter.has(["7", "b", ""])).toEqual([true, false, true]);
  expect(await filter.has([])).toEqual([]);
  expect(site.requests).toHaveLength(4);
});

test.each([
  [2000, 0.5, 0.46, 0.54],
  [2000, 0.03, 0.02, 0.04],
  [20, 0.000001, 0, 0],
])(
  "at capacity %i and rate %d, it knows every member and about that share of strangers",
  async (capacity, errorRate, least, most) => {
    const filter = bloomFilter((await setUp({ timeout: "30s" })).locks, "b", { capacity, errorRate });
    await filter.add(named("member", capacity));
    expect(await filter.has(named("member", capacity))).not.toContain(false);
    const rate = (await filter.has(named("stranger", 4000))).filter(Boolean).length / 4000;
    expect(rate).toBeGreaterThanOrEqual(least);
    expect(rate).toBeLessThanOrEqual(most);
  },
);

test("settings that disagree with the stored ones are an error", async () => {
  const { locks } = await setUp();
  const settings = { capacity: 100, errorRate: 0.01 };
  await bloomFilter(locks, "b", settings).add("a");
  for (const [option, value] of [
    ["capacity", 200],
    ["errorRate", 0.02],
  ]) {
    const other = bloomFilter(locks, "b", { ...settings, [option]: value });
    expect(await failure(other.add("b"))).toMatchObject(invalid(option));
    expect((await failure(other.has("a"))).message).toContain("capacity 100 and errorRate 0.01");
  }
});
