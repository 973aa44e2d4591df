/** Reads what the banks and the inventories answered, and what they held at the end. */
import { sum } from "../../tooling/statistics.js";
import { groupBy, type Violation } from "./checker.js";
import type { Fact, FactOf } from "./history.js";
import { ACCOUNTS_IN_A_BANK, OPENING_CENTS } from "./order.js";
import type { Of, Rules } from "./rules.js";
import { ORDERS, SHOP } from "./shop.js";

/** Redis counts whole milliseconds. */
export const ROUNDING_MS = 1;

const unitsOf = (orders: typeof ORDERS): number => sum(orders.map(({ units }) => units));

const isTooMany = (orders: typeof ORDERS): boolean =>
  unitsOf(orders) > SHOP.stock ||
  groupBy(orders, ({ owner }) => [String(owner)]).some(([, owned]) => unitsOf(owned) > SHOP.perOwner);

const wasAsked = (of: Of, id: number, call: string, by = Infinity): boolean =>
  of("ordering").some((each) => each.id === id && each.call === call && each.at <= by);

/** Whether an answer still promised its order's units at that time. */
function isPromised(of: Of, { id, status, from, remainingMs }: FactOf<"ordered">, at: number): boolean {
  const isReserved = status === "reserved" && at < from + remainingMs - ROUNDING_MS;
  if (!(status === "confirmed" || (isReserved && !wasAsked(of, id, "cancel", at)))) return false;
  return !wasAsked(of, id, "refund", at);
}

const soldIn = ({ statuses }: FactOf<"stocktaking">): typeof ORDERS =>
  ORDERS.filter(({ id }) => statuses[id] === "confirmed");

export const MONEY_RULES: Rules = {
  "a bank's total changed": (of) =>
    of("total").flatMap((total) => (total.cents === ACCOUNTS_IN_A_BANK * OPENING_CENTS ? [] : [[total]])),

  "a transfer was committed twice": (of) =>
    new Set(of("transferred").map(({ run }) => run)).size > 1 ? [of("transferred")] : [],

  "a transfer that threw was committed": (of) =>
    of("rolled back")
      .filter(({ run }) => of("transferred").some((receipt) => receipt.run === run))
      .map((failure) => [failure, ...of("transferred")]),

  // Each entry leaves one balance, so a second one was read from writes that never landed, or was written over.
  "an account had two balances after one entry": (of) =>
    groupBy([...of("balance"), ...of("closing balance")], ({ entries }) => [String(entries)])
      .map(([, balances]) => balances)
      .filter((balances) => balances.some(({ cents }) => cents !== balances[0]?.cents)),

  "more was promised than the stock or an owner's limit": (of) =>
    of("ordered").flatMap(({ status, until: at }) => {
      if (status !== "reserved") return [];
      const promises = of("ordered").filter((each) => each.until <= at && isPromised(of, each, at));
      return isTooMany(ORDERS.filter(({ id }) => promises.some((each) => each.id === id))) ? [promises] : [];
    }),

  "a reservation ended early": (of) =>
    of("ordered").flatMap((refusal) => {
      if (!["expired", "sold-out", "over-limit"].includes(refusal.status)) return [];
      const promise = of("ordered").find(
        (each) => each.id === refusal.id && each.until <= refusal.from && isPromised(of, each, refusal.until),
      );
      return promise ? [[promise, refusal]] : [];
    }),

  "a unit was lost or oversold": (of) =>
    of("stocktaking")
      .filter((end) => {
        const sold = unitsOf(soldIn(end));
        const addsUp = end.sold === sold && end.reserved === 0 && end.available === SHOP.stock - sold;
        return !addsUp || isTooMany(soldIn(end));
      })
      .map((end) => [end]),

  "an order ended otherwise than was asked and answered": (of) =>
    of("stocktaking").flatMap((end) =>
      end.statuses.flatMap((status, id) => {
        const answers = of("ordered").filter((each) => each.id === id);
        const wasTold = (told: string): boolean => answers.some((each) => each.status === told);
        const isRight =
          (status !== "cancelled" || !wasTold("confirmed")) &&
          // A refund may come first, so an order can end as refunded without a confirm.
          (wasAsked(of, id, "confirm") || !(status === "confirmed" || wasTold("confirmed"))) &&
          (status === "refunded" ? wasAsked(of, id, "refund") : !wasTold("refunded"));
        return isRight ? [] : [[end, ...answers]];
      }),
    ),
};

/** Each account must end as if every transfer that was paid had been entered once. */
export function checkBooks(facts: Fact[]): Violation[] {
  const paid = new Map(
    facts.flatMap((fact) => (fact.type === "transferred" && fact.isPaid ? [[fact.key, fact]] : [])),
  );
  const transfersOf = new Map(groupBy([...paid.values()], ({ from, to }) => [from, to]));
  return facts.flatMap((end) => {
    if (end.type !== "closing balance") return [];
    const transfers = transfersOf.get(end.key) ?? [];
    const gain = sum(transfers.map(({ to, cents }) => (to === end.key ? cents : -cents)));
    const expected = { ...end, cents: OPENING_CENTS + gain, entries: transfers.length };
    if (end.cents >= 0 && end.cents === expected.cents && end.entries === expected.entries) return [];
    return [{ rule: "an account differs from its transfers", name: end.key, records: [end, expected] }];
  });
}
