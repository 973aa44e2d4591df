import { inventory } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { inspectInventory } from "../../src/objects/inventory-record.js";
import { setUpSimulated } from "../support/clock.js";
import { deliverTwice, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { failure, invalid, range, UNAVAILABLE } from "../support/helpers.js";
import { isRealRedis, setUp, startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

const TALLY = 1;
const levels = (available, reserved, sold) => ({ available, reserved, sold });
const scriptOf = (call) => `inventory${call[0].toUpperCase()}${call.slice(1)}`;
const callOn = (seats, call) => (call === "clear" ? seats.clear() : seats[call]("a"));

async function setUpSeats(options = { stock: 5 }) {
  const { site, locks, clock } = await setUpSimulated();
  return { site, locks, clock, seats: inventory(locks, "gig", options) };
}

test("a crowd buys exactly the stock, in one script a call", async () => {
  const { site, locks } = await setUp({ timeout: "30s" });
  const seats = inventory(locks, "gig", { stock: "20", perOwner: "2" });
  const buy = async (id) =>
    (await seats.reserve(id, { owner: id % 15 })).status === "reserved" && seats.confirm(id);
  const sales = (await Promise.all(range(45).map(buy))).filter(Boolean);
  expect(sales).toEqual(range(20).map(() => ({ status: "confirmed", units: 1 })));
  expect(site.commands).toHaveLength(45 + 20);
  expect(await seats.peek()).toEqual(levels(0, 0, 20));
});

test("rival calls for one id all get an answer, and so does a clear during a sale", async () => {
  const { site } = await setUpSimulated({ roundTripMs: () => 2 + Math.random() * 60 });
  const open = () => inventory(site.locks(), "gig", { stock: 1000 });
  await Promise.all(range(30).map((index) => (index % 2 ? open().reserve("a") : open().cancel("a"))));
  await open().cancel("a");
  expect(await open().peek()).toEqual(levels(1000, 0, 0));

  let isCleared = false;
  const buyers = range(6).map(async (buyer) => {
    for (let order = 0; !isCleared && order < 50; order++) await open().reserve([buyer, order]);
  });
  await open().reserve("a");
  await open().clear();
  isCleared = true;
  await Promise.all(buyers);
  expect(await open().confirm("a")).toEqual({ status: "expired" });
});

test.each([loseRequest, loseReply, deliverTwice])("each call counts once under $name", async (fault) => {
  const { site, seats } = await setUpSeats();
  for (const [call, id, answer, after, ...rest] of [
    ["reserve", "a", "reserved", levels(4, 1, 0)],
    ["reserve", "b", "reserved", levels(3, 2, 0)],
    ["confirm", "a", "confirmed", levels(3, 1, 1)],
    ["cancel", "b", "cancelled", levels(4, 0, 1)],
    ["refund", "a", "refunded", levels(5, 0, 0)],
    ["add", "a", "added", levels(8, 0, 0), 3],
    ["add", "b", "added", levels(6, 0, 0), -2],
    ["confirm", "c", "confirmed", levels(2, 0, 4), { units: 4 }],
    ["refund", "c", "confirmed", levels(5, 0, 1), { keep: 1 }],
  ]) {
    site.harm(scriptOf(call), fault);
    expect(await seats[call](id, ...rest)).toMatchObject({ status: answer });
    expect(await seats.peek()).toEqual(after);
  }
});

describe.each([0, 5000, 120_000])("a request that its caller gave up on, %i ms later,", (lateMs) => {
  test.each([
    ["reserve", "holds nothing after a cancel", ["cancel"], levels(5, 0, 0)],
    ["reserve", "holds nothing after a clear", ["clear"], levels(5, 0, 0)],
    ["cancel", "spares a newer reservation", ["reserve"], levels(4, 1, 0)],
    ["confirm", "spares a newer reservation", ["reserve"], levels(4, 1, 0)],
    ["refund", "spares a newer sale", ["reserve", "confirm"], levels(4, 0, 1)],
    ["clear", "spares a newer sale", ["reserve", "confirm"], levels(4, 0, 1)],
  ])("%s %s", async (call, _, later, expected) => {
    const { site, seats, clock } = await setUpSeats();
    const late = holdBack(loseRequest);
    for (const fault of [late, loseRequest, loseRequest]) site.harm(scriptOf(call), fault);
    expect(await failure(callOn(seats, call))).toMatchObject({ reason: "unreachable" });
    for (const each of later) await callOn(inventory(site.locks(), "gig", { stock: 5 }), each);
    await clock.pass(lateMs);
    await late.deliver();
    expect(await seats.peek()).toEqual(expected);
  });
});

describe.each([0, 5000, 120_000])("a request whose every try timed out, %i ms later,", (lateMs) => {
  const resize = (units) => ["reserve", { units, resize: true }];
  test.each([
    ["a resize spares a later resize", resize(4), resize(1), levels(4, 1, 0)],
    ["a resize spares a later one that changed nothing", resize(4), resize(2), levels(3, 2, 0)],
    ["a resize spares a later cancel", resize(4), ["cancel"], levels(5, 0, 0)],
    ["a cancel spares a later resize", ["cancel"], resize(3), levels(2, 3, 0)],
    ["a sale spares a later cancel", ["confirm", { units: 4 }], ["cancel"], levels(5, 0, 0)],
    ["a sale spares a later sale", ["confirm", { units: 4 }], ["confirm", { units: 1 }], levels(4, 0, 1)],
    ["a refund spares a later sale", ["refund", { keep: 1 }], ["confirm"], levels(3, 0, 2)],
  ])("%s", async (_, [call, ...options], [laterCall, ...laterOptions], expected) => {
    const { site, seats, clock } = await setUpSeats();
    await seats.reserve("a", { units: 2 });
    const tries = range(3).map(() => holdBack());
    for (const fault of tries) site.harm(scriptOf(call), fault);
    expect(await failure(seats[call]("a", ...options))).toMatchObject(UNAVAILABLE);
    await inventory(site.locks(), "gig", { stock: 5 })[laterCall]("a", ...laterOptions);
    await clock.pass(lateMs);
    for (const each of tries) await each.deliver();
    expect(await seats.peek()).toEqual(expected);
  });
});

test("a first try that lands after its retry was refused takes nothing", async () => {
  const { site, seats } = await setUpSeats({ stock: 1 });
  await seats.reserve("a");
  const late = holdBack(loseRequest);
  site.harm("inventoryReserve", late);
  expect(await seats.reserve("b")).toEqual({ status: "sold-out" });
  await seats.cancel("a");
  await late.deliver();
  expect(await seats.peek()).toEqual(levels(1, 0, 0));
});

test.each([-3_600_000, 3_600_000])("a clock that is %i ms out costs one request", async (skewMs) => {
  const stage = stageOn([await startSite()], { now: Date.now() - skewMs });
  const seats = inventory(stage.locks, "gig", { stock: 5 });
  await seats.reserve("a");
  expect(await seats.confirm("a")).toEqual({ status: "confirmed", units: 1 });
  expect(stage.sent).toHaveLength(3);
});

test("a backlog of expired reservations misleads no call, and goes a few at a time", async () => {
  const { site, seats, clock } = await setUpSeats({ stock: 180, perOwner: 180 });
  for (const id of range(60)) await seats.reserve(id, { units: 3, owner: "ann", ttl: "1min" });
  const members = async () => (await site.command("ZCARD", "edgelock:inventory:{gig}:reservations")) - TALLY;
  const each = (await members()) / 60;
  await clock.pass(60_000);
  expect(await seats.peek()).toEqual(levels(180, 0, 0));
  expect(await seats.reserve("all", { units: 180, owner: "ann" })).toMatchObject({ status: "reserved" });
  await seats.cancel("all");
  expect(await members(), "the reserve and the cancel each cleared out 25").toBe(10 * each);
});

test("a full record refuses a reservation, and still confirms those that it has", async () => {
  const { site, seats } = await setUpSeats();
  await site.command("HSET", "edgelock:inventory:{gig}", "sales", 499_997);
  await seats.reserve("a");
  expect(await failure(seats.reserve("b"))).toMatchObject(invalid("id"));
  expect(await failure(seats.confirm("b", { units: 1 }))).toMatchObject(invalid("id"));
  expect(await failure(seats.add("b", 1))).toMatchObject(invalid("id"));
  expect(await failure(seats.refund("b"))).toMatchObject(invalid("id"));
  expect(await seats.reserve("a")).toMatchObject({ status: "reserved" });
  expect(await seats.confirm("a")).toMatchObject({ status: "confirmed" });
  expect(await seats.refund("a")).toEqual({ status: "refunded" });
});

test.runIf(isRealRedis)("a full Redis takes no part of a change, and still lets go", async () => {
  const { site, locks } = await setUp();
  const seats = inventory(locks, "gig", { stock: 5 });
  await seats.reserve("a");
  await site.command("CONFIG", "SET", "maxmemory", 1);
  expect(await failure(seats.reserve("b"))).toMatchObject({ reason: "quota" });
  expect(await failure(seats.confirm("a"))).toMatchObject({ reason: "quota" });
  expect(await inventory(locks, "gig", { stock: 6 }).peek()).toEqual(levels(5, 1, 0));
  expect(await seats.cancel("a")).toEqual({ status: "cancelled" });
  await seats.clear();
  await site.command("CONFIG", "SET", "maxmemory", 0);
});

test("it is read by name with the last stock, and a clear leaves nothing for long", async () => {
  const { site, locks, seats, clock } = await setUpSeats();
  await seats.peek();
  expect(await inspectInventory(locks, "gig")).toBeUndefined();
  await seats.reserve("a", { units: 3 });
  expect(await inspectInventory(locks, "gig")).toEqual({ stock: 5, ...levels(2, 3, 0) });
  await inventory(locks, "gig", { stock: 2 }).peek();
  expect(await inspectInventory(locks, "gig")).toEqual({ stock: 2, ...levels(0, 3, 0) });
  await seats.clear();
  await clock.pass(67_000);
  expect(await site.command("KEYS", "*")).toEqual([]);
});

test.each([
  ["stock", { stock: undefined }, "a"],
  ["remember", { remember: "3d" }, "a"],
  ["remember", { remember: 864_000_000 }, "a"],
  ["resize", { stock: 5 }, "a", { resize: "yes" }],
  ["ttl", { stock: 5 }, "a", { ttl: 3600 }],
  ["ttl", { stock: 5 }, "a", { ttl: "3600" }],
  ["stock", { stock: -1 }, "a"],
  ["perOwner", { stock: 5, perOwner: 0 }, "a"],
  ["owner", { stock: 5, perOwner: 1 }, "a"],
  ["owner", { stock: 5 }, "a", { owner: "user:undefined" }],
  ["id", { stock: 5 }, undefined],
  ["units", { stock: 5 }, "a", { units: 0.5 }],
  ["ttl", { stock: 5 }, "a", { ttl: 60 }],
])("a bad %s is refused before any request", async (argument, options, ...call) => {
  const { site, locks } = await setUpSimulated();
  const reserving = (async () => inventory(locks, "gig", options).reserve(...call))();
  expect(await failure(reserving)).toMatchObject(invalid(argument));
  expect(site.requests).toEqual([]);
});
