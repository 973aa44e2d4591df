import { inventory } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { checkout } from "../../examples/workers/checkout.js";
import { setUpSimulated } from "../support/clock.js";
import { fillingUp } from "../support/full-database.js";
import { failure, gate, range, sleep } from "../support/helpers.js";

const ORDER = { id: "order-1", buyer: "ann", adult: 3, vip: 1 };
const HOLD_MS = 600_000;

async function setUpShop() {
  const { site, locks, clock } = await setUpSimulated();
  const [adult, vip] = [
    inventory(locks, "gig:7:adult", { stock: 200 }),
    inventory(locks, "gig:7:vip", { stock: 20 }),
  ];
  const money = new Map();
  const payments = {
    async charge({ id }) {
      if (!money.has(id)) money.set(id, "paid");
      return money.get(id) === "paid" ? "paid" : "declined";
    },
    isPaid: async ({ id }) => money.get(id) === "paid",
    refund: async ({ id }) => void money.set(id, "refunded"),
  };
  return {
    site,
    clock,
    payments,
    adult,
    vip,
    buy: (changes = {}, order = ORDER) => checkout(locks, { ...payments, ...changes }, order),
    sellOut: () => vip.confirm("rival", { units: 20 }),
    outcome: async () => ({
      isPaid: await payments.isPaid(ORDER),
      adult: (await adult.get(ORDER.id)).units,
      vip: (await vip.get(ORDER.id)).units,
    }),
  };
}

const BOUGHT = { isPaid: true, adult: 3, vip: 1 };
const NOT_BOUGHT = { isPaid: false, adult: undefined, vip: undefined };

test("a paid order is sold once, and its buyer gets no more", async () => {
  const { buy, outcome } = await setUpShop();
  const never = { charge: expect.unreachable };
  expect(await buy()).toBe("confirmed");
  expect(await buy(never)).toBe("confirmed");
  expect(await buy(never, { ...ORDER, id: "order-2" })).toBe("over-limit");
  expect(await buy(never, { ...ORDER, buyer: "bob" })).toBe("mismatch");
  expect(await outcome()).toEqual(BOUGHT);
});

test("a declined order frees its tickets at once", async () => {
  const { buy, adult } = await setUpShop();
  expect(await buy({ charge: async () => "declined" })).toBe("declined");
  expect(await adult.peek()).toMatchObject({ available: 200 });
});

test("a payment that outlasts its hold still buys what is available", async () => {
  const { buy, payments, outcome } = await setUpShop();
  expect(await buy({ charge: (order) => sleep(HOLD_MS, order).then(payments.charge) })).toBe("confirmed");
  expect(await outcome()).toEqual(BOUGHT);
});

describe.each(range(5))("a database that fills up after %i writes of the sale", (writes) => {
  async function failHalfWay() {
    const shop = await setUpShop();
    const locks = fillingUp(shop.site, "inventoryConfirm", writes);
    expect(await failure(checkout(locks, shop.payments, ORDER))).toMatchObject({ reason: "quota" });
    return shop;
  }

  test("leaves the retry to buy the whole cart", async () => {
    const { buy, outcome } = await failHalfWay();
    expect(await buy()).toBe("confirmed");
    expect(await outcome()).toEqual(BOUGHT);
  });

  test("leaves the buyer with all the tickets or the money, if a rival comes before the retry", async () => {
    const { buy, outcome, clock, sellOut, adult } = await failHalfWay();
    await clock.pass(HOLD_MS);
    const isVipGone = (await sellOut()).status === "confirmed";
    expect(await buy()).toBe(isVipGone ? "refunded" : "confirmed");
    expect((await outcome()).isPaid).toBe(!isVipGone);
    expect((await adult.peek()).sold).toBe(isVipGone ? 0 : ORDER.adult);
  });
});

/** Runs a checkout whose process dies at its nth await, before or after the effect. It gives whether it died. */
async function crashAt(shop, nth, hasEffect, charge) {
  const died = gate();
  let awaits = 0;
  const mortal = (effect) => async (input) => {
    if (awaits++ !== nth) return effect(input);
    if (hasEffect) await effect(input);
    died.open(true);
    return new Promise(() => {});
  };
  const { exec } = shop.site.client();
  // A dead process sends nothing more, so the client's retries go nowhere.
  const send = mortal(exec);
  const redis = { exec: (command) => (awaits > nth ? new Promise(() => {}) : send(command)) };
  const provider = Object.entries({ ...shop.payments, charge }).map(([name, call]) => [name, mortal(call)]);
  const run = checkout(shop.site.locks({ redis }), Object.fromEntries(provider), ORDER);
  return Promise.race([died.opened, run.then(() => false)]);
}

describe.each([false, true])("a crash, with its effect made: %s,", (hasEffect) => {
  const PATHS = [
    { path: "a sale", awaits: 3 },
    { path: "a payment that came too late", awaits: 5, isSlow: true },
    { path: "a retry that finds its tickets gone", awaits: 5, isRetry: true },
  ];
  describe.each(PATHS)("in $path,", ({ awaits, isSlow, isRetry }) => {
    test.each(range(awaits + 1).flatMap((nth) => [false, true].map((sellsOut) => ({ nth, sellsOut }))))(
      "at await $nth leaves the buyer with tickets or money, when a rival sells out: $sellsOut",
      async ({ nth, sellsOut }) => {
        const shop = await setUpShop();
        async function chargeTooLate(order) {
          await sleep(HOLD_MS);
          await shop.sellOut();
          return shop.payments.charge(order);
        }
        if (isRetry) await chargeTooLate(ORDER);
        const hasDied = await crashAt(shop, nth, hasEffect, isSlow ? chargeTooLate : shop.payments.charge);
        expect(hasDied, "every await of the path is tried").toBe(nth < awaits);
        await shop.clock.pass(HOLD_MS);
        if (sellsOut) await shop.sellOut();

        const status = await shop.buy();
        expect(await shop.outcome()).toEqual(status === "confirmed" ? BOUGHT : NOT_BOUGHT);
      },
    );
  });
});
