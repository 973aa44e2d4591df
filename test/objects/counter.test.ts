import { counter } from "edgelock/objects";
import { expect, test } from "vitest";
import { failure, invalid, range } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const newCounter = async () => counter((await setUp()).locks, "orders");

test("concurrent callers get blocks of numbers that do not overlap", async () => {
  const orders = await newCounter();
  const ends = await Promise.all(range(30).map(() => orders.add(" 100")));
  expect(ends.sort((a, b) => a - b)).toEqual(range(30).map((index) => (index + 1) * 100));
});

test("exactly one of several compareAndSets wins", async () => {
  const orders = await newCounter();
  const wins = await Promise.all(range(10).map((index) => orders.compareAndSet(0, index + 1)));
  expect(wins.filter(Boolean)).toHaveLength(1);
  expect(await orders.get()).toBe(wins.indexOf(true) + 1);
});

test.each([1, -1])(
  "is exact to the end of the safe integers (sign %i), and refuses to pass it",
  async (sign) => {
    const orders = await newCounter();
    const end = sign * Number.MAX_SAFE_INTEGER;
    await orders.set(end - sign);
    expect(await orders.add(sign)).toBe(end);
    expect(await failure(orders.add(sign))).toMatchObject(invalid("delta"));
    expect(await orders.add(-end)).toBe(0);
    expect(await orders.compareAndSet(-0, end)).toBe(true);
    expect(await orders.get()).toBe(end);
  },
);
