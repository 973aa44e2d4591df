import fc from "fast-check";
import { expect, test } from "vitest";
import { alone, modelCart, modelInventory } from "../objects/inventory-oracle.js";
import { failure, UNAVAILABLE } from "../support/helpers.js";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

const levels = (available, reserved, sold) => ({ available, reserved, sold });

async function setUpBoth() {
  const { writer: previous, reader: current } = await sideBySide(DIRECTIONS[0]);
  const open = (name, options, newOptions) => ({
    older: previous.inventory(previous.locks, name, options),
    newer: current.inventory(current.locks, name, { ...options, ...newOptions }),
  });
  return { open, current };
}

test("this tree counts a hold that the previous release swapped for a larger one", async () => {
  const { older, newer } = (await setUpBoth()).open("gig", { stock: 10 });
  await newer.reserve("a", { units: 1 });
  await older.cancel("a");
  await older.reserve("b", { units: 8 });
  expect(await newer.reserve("c", { units: 3 })).toEqual({ status: "sold-out" });
  expect(await newer.confirm("c", { units: 3 })).toEqual({ status: "sold-out" });
});

test("what the previous release stored takes every new call", async () => {
  const { older, newer } = (await setUpBoth()).open("gig", { stock: 10 }, { remember: "4d" });
  for (const id of ["held", "sold", "refunded"]) await older.reserve(id, { units: 3, owner: "ann" });
  for (const id of ["sold", "refunded"]) await older.confirm(id);
  await older.refund("refunded");
  expect(await newer.get("held")).toMatchObject({ status: "reserved", units: 3 });
  expect(await newer.refund("refunded")).toEqual({ status: "refunded" });
  expect(await newer.reserve("sold", { owner: "bob" })).toEqual({ status: "mismatch" });
  expect(await newer.refund("sold", { keep: 1 })).toEqual({ status: "confirmed", units: 1 });
  expect(await newer.confirm("held", { units: 5 })).toEqual({ status: "confirmed", units: 5 });
  await newer.add("more", 2);
  expect(await newer.peek()).toEqual(levels(6, 0, 6));
});

test("the previous release judges carts, resizes, settled sales and whole refunds that came first", async () => {
  const { open, current } = await setUpBoth();
  const { older, newer } = open("gig", { stock: 10 });
  await current.cart([{ from: newer, units: 2 }, { from: open("vip", { stock: 1 }).newer }]).reserve("a");
  await newer.reserve("a", { units: 3, resize: true });
  await newer.confirm("b", { units: 4 });
  await newer.refund("b", { keep: 2 });
  await newer.refund("c");
  expect(await older.peek()).toEqual(levels(5, 3, 2));
  expect(await older.confirm("a")).toEqual({ status: "confirmed", units: 3 });
  expect(await older.confirm("b")).toEqual({ status: "confirmed", units: 2 });
  expect(await older.reserve("c")).toEqual({ status: "refunded" });
});

test.each([
  ["add", {}, (newer) => newer.add("taken back", -5)],
  ["a part refund that came first", {}, (newer) => newer.refund("held", { keep: 1 })],
  ["remember", { remember: "4d" }, (newer) => newer.confirm("dated", { units: 1 })],
])("after %s, the previous release gets an error where it would misjudge", async (_, newOptions, use) => {
  const { older, newer } = (await setUpBoth()).open("gig", { stock: 10 }, newOptions);
  for (const id of ["held", "sold"]) await older.reserve(id, { units: 2 });
  await older.confirm("sold");
  await use(newer);
  const before = await newer.peek();
  expect(await failure(older.reserve("new"))).toMatchObject(UNAVAILABLE);
  expect(await failure(older.confirm("held"))).toMatchObject(UNAVAILABLE);
  expect(await failure(older.refund("sold"))).toMatchObject(UNAVAILABLE);
  expect(await failure(older.peek())).toMatchObject(UNAVAILABLE);
  expect(await older.confirm("sold")).toEqual({ status: "confirmed", units: 2 });
  expect(await newer.peek()).toEqual(before);
});

test("calls that take turns between the releases agree with plain maps", async () => {
  const { open } = await setUpBoth();
  const anyStep = fc.record({
    release: fc.constantFrom("older", "newer"),
    call: fc.constantFrom("reserve", "reserve", "reserve", "cancel", "cancel", "confirm"),
    id: fc.nat(9),
    units: fc.constantFrom(1, 2, 5, 12),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 40, maxLength: 50 }), async (steps) => {
      const [both, world] = [open(crypto.randomUUID(), { stock: 25 }), { now: 0 }];
      const from = modelInventory(world, { stock: 25 });
      for (const { release, call, id, units } of steps) {
        const asked = call === "reserve" ? [{ units, owner: "ann" }] : [];
        const model = modelCart(world, [{ from, units: asked[0]?.units }]);
        const { remainingMs: _, ...expected } = alone(model[call](id, { owner: "ann" }));
        expect(await both[release][call](id, ...asked)).toMatchObject(expected);
      }
      expect(await both.newer.peek()).toEqual(from.peek());
    }),
    { seed: 7, numRuns: 10, endOnFailure: true },
  );
});

test("an order under an id that is now refused can still be seen and given back", async () => {
  const { older, newer } = (await setUpBoth()).open("gig", { stock: 10 });
  const id = ["order", ""];
  await older.reserve(id, { units: 3 });
  expect(await failure(newer.reserve(id))).toMatchObject({ name: "InvalidArgumentError" });
  expect(await newer.get(id)).toMatchObject({ status: "reserved", units: 3 });
  await newer.cancel(id);
  expect(await newer.peek()).toEqual(levels(10, 0, 0));
});
