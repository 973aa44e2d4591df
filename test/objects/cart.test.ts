import { cart, inventory } from "edgelock/objects";
import { expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { fillingUp } from "../support/full-database.js";
import { failure, invalid, range } from "../support/helpers.js";

const levels = (available, reserved, sold) => ({ available, reserved, sold });

async function setUpGig() {
  const { site, locks, clock } = await setUpSimulated();
  const [adult, vip] = [inventory(locks, "adult", { stock: 20 }), inventory(locks, "vip", { stock: 2 })];
  const cartOf = (adults, vips) =>
    cart([
      { from: adult, units: adults },
      { from: vip, units: vips },
    ]);
  return { site, locks, clock, adult, vip, cartOf };
}

test("carts that can never fill take nothing from other buyers", async () => {
  const { adult, cartOf } = await setUpGig();
  const carts = Promise.all(range(40).map((id) => cartOf(2, 3).reserve(["cart", id])));
  const singles = await Promise.all(range(20).map((id) => adult.reserve(id)));
  expect(singles.map(({ status }) => status)).toEqual(Array(20).fill("reserved"));
  for (const answer of await carts) expect(answer).toMatchObject({ status: "sold-out" });
});

test("a late payment buys the whole cart, or none of it", async () => {
  const { adult, vip, cartOf, clock } = await setUpGig();
  await cartOf(2, 1).reserve("late");
  await clock.pass(600_000);
  await vip.reserve("other", { units: 2 });
  expect(await cartOf(2, 1).confirm("late")).toEqual({ status: "sold-out", item: 1 });
  expect(await adult.peek()).toEqual(levels(20, 0, 0));
  await vip.cancel("other");
  expect(await cartOf(2, 1).confirm("late")).toEqual({ status: "confirmed", units: [2, 1] });
});

test("a cart is resized whole, down to none of an item, and a new item is held as long as the rest", async () => {
  const { adult, vip, cartOf } = await setUpGig();
  await adult.reserve("a", { units: 2, ttl: "24h" });
  await cartOf(2, 1).reserve("a");
  expect((await vip.get("a")).remainingMs).toBeGreaterThan(86_000_000);
  expect(await cartOf(2, 2).reserve("a")).toEqual({ status: "mismatch", item: 1 });
  expect(await cartOf(5, 3).reserve("a", { resize: true })).toEqual({ status: "sold-out", item: 1 });
  expect(await adult.peek()).toEqual(levels(18, 2, 0));
  expect(await cartOf(5, 0).reserve("a", { resize: true })).toMatchObject({ units: [5, 0] });
  expect(await vip.peek()).toEqual(levels(2, 0, 0));
});

test("a repeated confirm tells what is still sold, and never sells an item that was added since", async () => {
  const { adult, vip, cartOf } = await setUpGig();
  await cartOf(2, 1).confirm("a");
  await vip.refund("a");
  expect(await cartOf(2, 1).confirm("a")).toEqual({ status: "confirmed", units: [2, 0] });
  await adult.confirm("b", { units: 2 });
  expect(await cartOf(2, 1).confirm("b")).toEqual({ status: "mismatch", item: 0 });
  expect(await vip.peek()).toEqual(levels(2, 0, 0));
});

test.each([loseRequest, loseReply, deliverTwice])("each call counts once under fault %#", async (fault) => {
  const { site, adult, vip, cartOf } = await setUpGig();
  for (const [call, id, status, adults] of [
    ["reserve", "a", "reserved", levels(19, 1, 0)],
    ["confirm", "b", "confirmed", levels(18, 1, 1)],
    ["cancel", "a", "cancelled", levels(19, 0, 1)],
    ["refund", "b", "refunded", levels(20, 0, 0)],
  ]) {
    site.harm("*", fault);
    expect(await cartOf(1, 1)[call](id)).toMatchObject({ status });
    expect(await adult.peek()).toEqual(adults);
    expect(await vip.peek()).toEqual({ ...adults, available: adults.available - 18 });
  }
});

test("a late cart is stopped by a later call on any one of its inventories", async () => {
  const { site, adult, vip, cartOf } = await setUpGig();
  const late = holdBack(loseRequest);
  for (const fault of [late, loseRequest, loseRequest]) site.harm("inventoryReserve", fault);
  await failure(cartOf(2, 1).reserve("a"));
  await vip.cancel("a");
  await late.deliver();
  expect(await adult.peek()).toEqual(levels(20, 0, 0));
});

test("an inventory with no room refuses the whole cart", async () => {
  const { site, adult, cartOf } = await setUpGig();
  await site.command("HSET", "edgelock:inventory:{vip}", "sales", 500_000);
  expect((await failure(cartOf(2, 1).confirm("a"))).message).toContain("in item 1 does not fit");
  expect(await adult.peek()).toEqual(levels(20, 0, 0));
});

test.each(range(5))(
  "a sale that a full database stops after %i writes is finished by its retry",
  async (writes) => {
    const { site, locks, adult, vip, cartOf } = await setUpGig();
    const filling = fillingUp(site, "inventoryConfirm", writes);
    const items = [
      { from: inventory(filling, "adult", { stock: 20 }), units: 2 },
      { from: inventory(filling, "vip", { stock: 2 }) },
    ];
    expect(await failure(cart(items).confirm("a", { owner: "ann" }))).toMatchObject({ reason: "quota" });
    if (writes > 0) {
      expect((await cartOf(2, 1).confirm("a", { owner: "bob" })).status).toBe("mismatch");
      expect((await cartOf(2, 1).cancel("a")).status).not.toBe("cancelled");
    }
    expect(await cartOf(2, 1).confirm("a", { owner: "ann" })).toEqual({ status: "confirmed", units: [2, 1] });
    expect(await adult.peek()).toEqual(levels(18, 0, 2));
    expect(await vip.peek()).toEqual(levels(1, 0, 1));
    const withExtra = cart([{ from: adult }, { from: inventory(locks, "extra", { stock: 1 }) }]);
    expect(await withExtra.confirm("a")).toEqual({ status: "mismatch", item: 0 });
  },
);

test("fifty inventories take one request a call", async () => {
  const { site, locks } = await setUpSimulated();
  const units = 2 ** 29 - 1;
  const items = range(50).map((at) => ({ from: inventory(locks, `sku:${at}`, { stock: units }), units }));
  await cart(items).reserve("a", { owner: "ann" });
  expect(await cart(items).confirm("a")).toEqual({ status: "confirmed", units: Array(50).fill(units) });
  expect(site.requests).toHaveLength(2);
});

test("bad items are refused before any request", async () => {
  const { site, locks, adult } = await setUpGig();
  const limited = inventory(locks, "limited", { stock: 5, perOwner: 1 });
  for (const [argument, items] of [
    ["items", undefined],
    ["items", []],
    ["items", range(51).map((at) => ({ from: inventory(locks, `sku:${at}`) }))],
    ["items", [{ from: adult }, { from: inventory(locks, "adult") }]],
    ["items", [{ from: adult }, { from: inventory(site.locks({ prefix: "other" }), "vip") }]],
    ["from", [{ from: "adult" }]],
    ["from", [undefined]],
    ["units", [{ from: adult, units: -1 }]],
    ["quantity", [{ from: adult, quantity: 2 }]],
    ["owner", [{ from: adult }, { from: limited }]],
  ]) {
    expect(await failure((async () => cart(items).reserve("a"))())).toMatchObject(invalid(argument));
  }
  expect(site.requests).toEqual([]);
});
