import { inventory } from "edgelock/objects";
import { expect, test } from "vitest";
import { checkout } from "../../examples/workers/checkout.js";
import { setUpSimulated } from "../support/clock.js";
import { failure, sleep } from "../support/helpers.js";

const ORDER = { id: "order-1", buyer: "ann", units: 2 };

async function setUpShop() {
  const { locks, clock } = await setUpSimulated();
  const refunds = [];
  const refund = async ({ id }) => void refunds.push(id);
  const buy = (charge, order = ORDER) => checkout(locks, { charge, refund }, order);
  return { clock, refunds, buy, seats: inventory(locks, "gig:7", { stock: 200 }) };
}

test("a paid order is sold once, and its buyer gets no more", async () => {
  const { buy, seats } = await setUpShop();
  expect(await buy(async () => "paid")).toBe("confirmed");
  expect(await buy(expect.unreachable)).toBe("confirmed");
  expect(await buy(expect.unreachable, { ...ORDER, id: "order-2" })).toBe("over-limit");
  expect(await seats.peek()).toEqual({ available: 198, reserved: 0, sold: 2 });
});

test("a declined order frees its seats at once, and a failed one in ten minutes", async () => {
  const { buy, seats, clock } = await setUpShop();
  expect(await buy(async () => "declined")).toBe("declined");
  expect(await seats.peek()).toMatchObject({ available: 200 });
  await failure(buy(() => Promise.reject(new Error("The provider is down"))));
  expect(await seats.peek()).toMatchObject({ available: 198 });
  await clock.pass(600_000);
  expect(await seats.peek()).toMatchObject({ available: 200 });
});

test("a payment that outlasts its reservation is refunded", async () => {
  const { buy, seats, refunds } = await setUpShop();
  expect(await buy(() => sleep(601_000, "paid"))).toBe("expired");
  expect(refunds).toEqual([ORDER.id]);
  expect(await seats.peek()).toMatchObject({ available: 200 });
});
