/** Carts, resizes, settlements, part refunds and top-ups. Callers share the ids, and so work against each other. */
import type { Caller, Workload } from "./caller.js";
import { tell } from "./channel.js";
import { type OrderCall, trueTime } from "./history.js";
import { BUYERS, SIZES, stallsOf, TOP_UPS, unitsOf } from "./market.js";
import { marketOfTheMoment, TTL_MS } from "./order.js";

type Answer = { status: string; units?: number | number[]; remainingMs?: number };
type Calls = Record<OrderCall, (size: number) => Promise<Answer>>;

const TERMS = { ttl: `${TTL_MS}ms`, resize: true };

function callsOf({ locks, release }: Caller, key: string, { id, items }: (typeof BUYERS)[number]): Calls {
  const stalls = stallsOf(locks, key);
  const cart = (size: number) =>
    release.cart(stalls.map((from, item) => ({ from, units: unitsOf(size, item) })));
  if (items > 1) {
    return {
      reserve: (size) => cart(size).reserve(id, TERMS),
      confirm: (size) => cart(size).confirm(id),
      cancel: () => cart(1).cancel(id),
      refund: () => cart(1).refund(id),
    };
  }
  return {
    reserve: (units) => stalls[0].reserve(id, { units, ...TERMS }),
    confirm: (units) => stalls[0].confirm(id, { units }),
    cancel: () => stalls[0].cancel(id),
    refund: (keep) => stalls[0].refund(id, { keep }),
  };
}

async function bargain(caller: Caller): Promise<void> {
  const [key, buyer] = [marketOfTheMoment(), caller.oneOf(BUYERS)];
  const [{ id, items }, calls] = [buyer, callsOf(caller, key, buyer)];

  async function told(call: OrderCall, size = caller.oneOf(SIZES)): Promise<void> {
    const from = trueTime();
    tell({ type: "bidding", key, id, call, size, at: from });
    const { status, units = [], remainingMs = 0 } = await calls[call](size);
    const answer = { status, units: [units].flat(), remainingMs };
    tell({ type: "bid", key, id, call, size, ...answer, from, until: trueTime() });
    await caller.pause();
  }

  // Some buy with no reservation, and some resize theirs.
  for (let left = caller.oneOf([0, 1, 1, 2]); left > 0; left--) await told("reserve");
  const choice = caller.random();
  if (choice < 0.15) await told("cancel", 0);
  else if (choice < 0.6) await told("confirm");
  if (choice < 0.25) await told("refund", items > 1 ? 0 : caller.oneOf([0, 1, 2]));
}

async function topUp(caller: Caller): Promise<void> {
  const [key, id] = [marketOfTheMoment(), Math.floor(TOP_UPS.length * caller.random())];
  tell({ type: "topping up", key, id, at: trueTime() });
  const { units } = await stallsOf(caller.locks, key)[0].add(id, TOP_UPS[id] as number);
  tell({ type: "topped up", key, id, units });
}

export const MARKET_WORKLOADS: Workload[] = [
  { weight: 3, run: bargain },
  { weight: 1, run: topUp },
];
