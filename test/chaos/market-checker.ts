/** Reads what the markets answered, and what they held at the end. */
import type { OrderState } from "../../src/objects/inventory-types.js";
import { sum } from "../../tooling/statistics.js";
import type { FactOf } from "./history.js";
import { BUYERS, MARKET, TOP_UPS, unitsOf } from "./market.js";
import { ROUNDING_MS } from "./money-checker.js";
import type { Of, Rules } from "./rules.js";

const soldIn = (state: OrderState | undefined): number => (state?.status === "confirmed" ? state.units : 0);

const isOneSize = (units: number[]): boolean =>
  units.every((each, item) => each === unitsOf(units[0] ?? 0, item));

/** The size that an answer still promised at that time, however the calls that had been made by then were ordered. */
function promisedSize(of: Of, answer: FactOf<"bid">, at: number): number {
  const { id, status, units, from, remainingMs } = answer;
  if (status !== "confirmed" && !(status === "reserved" && at < from + remainingMs - ROUNDING_MS)) return 0;
  const lowering = of("bidding").filter(
    (bid) => bid.id === id && bid.at <= at && (status === "reserved" || bid.call === "refund"),
  );
  return Math.min(units[0] ?? 0, ...lowering.map(({ size }) => size));
}

function isOverPromised(of: Of, at: number): boolean {
  const sizes = BUYERS.map(() => 0);
  for (const answer of of("bid"))
    if (answer.until <= at) sizes[answer.id] = Math.max(sizes[answer.id] ?? 0, promisedSize(of, answer, at));
  const added = TOP_UPS.filter(
    (units, id) => units > 0 && of("topping up").some((each) => each.id === id && each.at <= at),
  );
  return [MARKET.stock + sum(added), MARKET.stock].some(
    (stock, item) =>
      sum(BUYERS.map(({ id, items }) => (item < items ? unitsOf(sizes[id] ?? 0, item) : 0))) > stock,
  );
}

/** An id's first sale is final, and only a refund lowers it. */
function isSettledRightly(of: Of, id: number, sold: number): boolean {
  const [bids, answers] = [
    of("bidding").filter((each) => each.id === id),
    of("bid").filter((each) => each.id === id),
  ];
  const sizesOf = (call: string): number[] => bids.flatMap((bid) => (bid.call === call ? bid.size : []));
  const keeps = sizesOf("refund");
  const wasAskedFor = sizesOf("confirm").some(
    (size) => size === sold || (size > sold && keeps.includes(sold)),
  );
  return (
    (sold === 0 || wasAskedFor) &&
    answers.every(({ call, size, status, units: [told = 0] }) => {
      if (call === "refund" && sold > size) return false;
      if (status === "refunded") return sold === 0 && keeps.includes(0);
      return status !== "confirmed" || told === sold || (told > sold && keeps.includes(sold));
    })
  );
}

export const MARKET_RULES: Rules = {
  "a cart was changed in part": (of) => [
    ...of("bid").flatMap((answer) =>
      answer.status === "mismatch" || !isOneSize(answer.units) ? [[answer]] : [],
    ),
    ...of("market count").flatMap((end) =>
      end.orders.every((states) => isOneSize(states.map(soldIn))) ? [] : [[end]],
    ),
  ],

  "a market promised more than it had": (of) =>
    of("bid")
      .filter(({ status, until }) => ["reserved", "confirmed"].includes(status) && isOverPromised(of, until))
      .map((answer) => [answer]),

  "a market's units do not add up": (of) =>
    of("market count")
      .filter(({ levels, orders, added }) =>
        levels.some(({ available, reserved, sold }, item) => {
          const stock = MARKET.stock + (item === 0 ? sum(added) : 0);
          return (
            reserved > 0 ||
            available + sold !== stock ||
            sold !== sum(orders.map((states) => soldIn(states[item])))
          );
        }),
      )
      .map((end) => [end]),

  "a top-up moved other units than it answered": (of) =>
    of("market count").flatMap((end) =>
      of("topped up")
        .filter(({ id, units }) => {
          const asked = TOP_UPS[id] as number;
          return units !== end.added[id] || units < asked || units > Math.max(0, asked);
        })
        .map((answer) => [answer, end]),
    ),

  "a sale was settled otherwise than was asked and answered": (of) =>
    of("market count").flatMap((end) =>
      BUYERS.filter(({ id }) => !isSettledRightly(of, id, soldIn(end.orders[id]?.[0]))).map(({ id }) => [
        end,
        ...of("bid").filter((answer) => answer.id === id),
      ]),
    ),
};
