import { cart, inventory } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { inspectInventory } from "../../src/objects/inventory-record.js";
import { setUpSimulated } from "../support/clock.js";
import { failure, invalid, range } from "../support/helpers.js";
import { isRealRedis, setUp } from "../support/site.js";

const DAY_MS = 86_400_000;
const levels = (available, reserved, sold) => ({ available, reserved, sold });
const confirmed = (units) => ({ status: "confirmed", units });

async function setUpShop(options) {
  const { site, locks, clock } = await setUpSimulated();
  return { site, locks, clock, shop: inventory(locks, "shop", options) };
}

test("add counts once for each id, apart from orders, and takes back only what is available", async () => {
  const { shop, locks } = await setUpShop();
  expect(await shop.add("a", 100)).toEqual({ status: "added", units: 100 });
  expect(await shop.add("a", 999)).toEqual({ status: "added", units: 100 });
  expect(await shop.get("a")).toEqual({ status: "absent" });
  await shop.reserve("a", { units: 70 });
  expect(await shop.add("chargeback", "-100")).toEqual({ status: "added", units: -30 });
  expect(await shop.add("another", -1)).toEqual({ status: "added", units: 0 });
  await shop.cancel("a");
  expect(await shop.add("chargeback", -100)).toEqual({ status: "added", units: -30 });
  expect(await inventory(locks, "shop", { stock: 5 }).peek()).toEqual(levels(75, 0, 0));
  expect(await inspectInventory(locks, "shop")).toEqual({ stock: 75, ...levels(75, 0, 0) });
});

test("a hold that cannot grow stays as it was", async () => {
  const { shop } = await setUpShop({ stock: 5 });
  await shop.reserve("a", { units: 3, ttl: "1min" });
  expect(await shop.reserve("a", { units: 4 })).toEqual({ status: "mismatch" });
  expect(await shop.reserve("a", { units: 6, resize: true })).toEqual({ status: "sold-out" });
  expect((await shop.get("a")).remainingMs).toBeLessThanOrEqual(60_000);
  expect(await shop.peek()).toEqual(levels(2, 3, 0));
  expect(await shop.reserve("a", { units: 5, resize: true })).toMatchObject({ status: "reserved", units: 5 });
});

test("a hold is shortened only by a ttl that is given", async () => {
  const { shop } = await setUpShop({ stock: 5 });
  await shop.reserve("a", { ttl: "24h" });
  expect((await shop.reserve("a")).remainingMs).toBeGreaterThan(DAY_MS - 1000);
  expect((await shop.reserve("a", { units: 3, resize: true })).remainingMs).toBeGreaterThan(DAY_MS - 1000);
  expect(await shop.peek()).toEqual(levels(2, 3, 0));
  expect(await shop.reserve("a", { units: 3, ttl: "1min" })).toMatchObject({ remainingMs: 60_000 });
});

test("confirm sells exactly its units, once, or changes nothing", async () => {
  const { shop } = await setUpShop({ stock: 200 });
  await shop.reserve("a", { units: 100 });
  expect(await shop.confirm("a", { units: 201 })).toEqual({ status: "sold-out" });
  expect(await shop.peek()).toEqual(levels(100, 100, 0));
  expect(await shop.confirm("a", { units: 60 })).toEqual(confirmed(60));
  expect(await shop.confirm("a", { units: 90 })).toEqual(confirmed(60));
  expect(await shop.confirm("unreserved", { units: 140 })).toEqual(confirmed(140));
  expect(await shop.confirm("free", { units: 0 })).toEqual(confirmed(0));
  expect(await shop.peek()).toEqual(levels(0, 0, 200));
});

test("under perOwner, confirm takes the hold's owner, and needs one if there is no hold", async () => {
  const { shop, site } = await setUpShop({ stock: 9, perOwner: 3 });
  await shop.reserve("a", { owner: "ann" });
  expect(await shop.confirm("a", { units: 4 })).toEqual({ status: "over-limit" });
  expect(await shop.confirm("a", { units: 3 })).toEqual(confirmed(3));
  expect(await shop.confirm("b", { units: 1, owner: "ann" })).toEqual({ status: "over-limit" });
  expect(await failure(shop.confirm("b", { units: 1 }))).toMatchObject(invalid("owner"));
  expect(site.events).toEqual([]);
});

test("an owner's limit is exact among more holds than one command lists", async () => {
  const { shop } = await setUpShop({ stock: 1000, perOwner: 182 });
  for (const id of range(60)) await shop.reserve(id, { units: 3, owner: "ann" });
  expect(await shop.reserve("last", { units: 3, owner: "ann" })).toEqual({ status: "over-limit" });
  expect(await shop.reserve("last", { units: 2, owner: "ann" })).toMatchObject({ status: "reserved" });
  expect(await shop.peek()).toEqual(levels(818, 182, 0));
});

test("another owner is told mismatch, and never confirmed", async () => {
  const { shop } = await setUpShop({ stock: 5 });
  await shop.reserve("a", { owner: "ann" });
  expect(await shop.confirm("a", { owner: "bob" })).toEqual({ status: "mismatch" });
  await shop.confirm("a");
  expect(await shop.reserve("a", { owner: "bob" })).toEqual({ status: "mismatch" });
  expect(await shop.confirm("a", { owner: "bob" })).toEqual({ status: "mismatch" });
  expect(await shop.reserve("a", { owner: "ann" })).toEqual(confirmed(1));
});

test("a refund keeps what it is told to, and never raises a sale", async () => {
  const { shop } = await setUpShop({ stock: 100, perOwner: 100 });
  await shop.confirm("a", { units: 100, owner: "ann" });
  expect(await shop.refund("a", { keep: 60 })).toEqual(confirmed(60));
  expect(await shop.refund("a", { keep: 80 })).toEqual(confirmed(60));
  expect(await shop.confirm("a", { units: 100 })).toEqual(confirmed(60));
  expect(await shop.confirm("b", { units: 40, owner: "ann" })).toEqual(confirmed(40));
  expect(await failure(shop.refund("a", { units: 40 }))).toMatchObject(invalid("units"));
  expect(await shop.refund("a")).toEqual({ status: "refunded" });
  expect(await shop.peek()).toEqual(levels(60, 0, 40));
});

test("a refund that comes first caps the sale", async () => {
  const { shop } = await setUpShop({ stock: 10 });
  for (const id of ["whole", "part"]) await shop.reserve(id, { units: 4 });
  expect(await shop.refund("whole")).toEqual({ status: "not-sold" });
  expect(await shop.refund("part", { keep: 1 })).toEqual({ status: "not-sold" });
  expect(await shop.peek()).toEqual(levels(6, 4, 0));
  expect(await shop.confirm("whole", { units: 4 })).toEqual({ status: "refunded" });
  expect(await shop.confirm("part")).toEqual(confirmed(1));
  expect(await shop.peek()).toEqual(levels(9, 0, 1));
});

test("an argument that a call does not take is refused before any request", async () => {
  const { shop, site, locks } = await setUpShop({ stock: 5 });
  const basket = cart([{ from: shop }]);
  for (const call of [
    () => shop.cancel("a", { units: 1 }),
    () => shop.get("a", { owner: "ann" }),
    () => shop.add("a", 1, { owner: "ann" }),
    () => shop.confirm("a", 60),
    () => shop.clear("a"),
    () => basket.confirm("a", { units: 1 }),
    () => basket.refund("a", { keep: 1 }),
    async () => cart([{ from: shop }], { owner: "ann" }),
    async () => inventory(locks, "shop", {}, 5),
  ]) {
    expect(await failure(call()), String(call)).toMatchObject({ name: "InvalidArgumentError" });
  }
  expect(site.requests).toEqual([]);
});

describe("remember", () => {
  test("forgets an id that long after its last change, and keeps the totals", async () => {
    const { shop, clock } = await setUpShop({ remember: "4d" });
    await shop.add("top-up", 10);
    await shop.confirm("a", { units: 4 });
    await clock.pass(3 * DAY_MS);
    await shop.refund("a", { keep: 3 });
    await clock.pass(3 * DAY_MS);
    await shop.add("top-up", 10);
    expect(await shop.get("a")).toEqual(confirmed(3));
    await clock.pass(DAY_MS);
    expect(await shop.get("a")).toEqual({ status: "absent" });
    expect(await shop.confirm("a", { units: 1 })).toEqual(confirmed(1));
    expect(await shop.peek()).toEqual(levels(16, 0, 4));
  });

  test("gives a full inventory its room back, and leaves nothing of a forgotten id", async () => {
    const { shop, site, clock } = await setUpShop({ stock: 100, remember: "4d" });
    const key = "edgelock:inventory:{shop}";
    await site.command("HSET", key, "sales", 499_980);
    for (const id of range(10)) await shop.confirm(id, { units: 1 });
    const fields = await site.command("HLEN", key);
    expect(await failure(shop.confirm("next", { units: 1 }))).toMatchObject(invalid("id"));
    await clock.pass(4 * DAY_MS);
    expect(await shop.confirm("next", { units: 1 })).toEqual(confirmed(1));
    expect(await site.command("HLEN", key), "two fields went for each of nine ids").toBe(fields - 18);
    expect(await site.command("ZCARD", `${key}:reservations`), "one date, and the tally").toBe(2);
  });

  test("leaves a sale that was made without it", async () => {
    const { shop, locks, clock } = await setUpShop({ stock: 5, remember: "4d" });
    await inventory(locks, "shop", { stock: 5 }).confirm("a", { units: 1 });
    await clock.pass(5 * DAY_MS);
    await shop.confirm("b", { units: 1 });
    expect(await shop.get("a")).toEqual(confirmed(1));
  });
});

describe.runIf(isRealRedis).each([{}, { perOwner: 1e6 }, { remember: "4d" }])(
  "with %j and ample stock",
  (options) => {
    test("reserve and confirm each bill at most 12 commands, whatever the units", async () => {
      const { site, locks } = await setUp();
      const shop = inventory(locks, "shop", { stock: 200_000, ...options });
      async function billed(call) {
        await site.command("CONFIG", "RESETSTAT");
        await call();
        const stats = await site.command("INFO", "commandstats");
        const rows = [...stats.matchAll(/^cmdstat_(?!config|info)\S+:calls=(\d+)/gm)];
        return rows.reduce((total, [, calls]) => total + Number(calls), 0);
      }
      expect(await billed(() => shop.reserve("first", { units: 50_000, owner: "ann" }))).toBeLessThanOrEqual(
        12,
      );
      await shop.cancel("first");
      await Promise.all(range(120).map((id) => shop.reserve(id, { owner: id })));
      for (const [index, units] of [1, 1000, 65_535, 65_535, 65_535, 65_535].entries()) {
        const id = `order ${index}`;
        expect(await billed(() => shop.reserve(id, { units, owner: "ann" }))).toBeLessThanOrEqual(12);
        expect(await billed(() => shop.confirm(id, { units: 2 }))).toBeLessThanOrEqual(12);
      }
      expect(await billed(() => shop.confirm("direct", { units: 50_000, owner: "ann" }))).toBeLessThanOrEqual(
        12,
      );
      expect(await shop.peek()).toEqual(levels(149_868, 120, 50_012));
    });
  },
);
