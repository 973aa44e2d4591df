/** Transfers between accounts, and sales from an inventory. */
import { CommitUnknownError, type Transaction } from "../../src/index.js";
import { sum } from "../../tooling/statistics.js";
import { transfer, transferOf } from "./bank.js";
import type { Caller, Workload } from "./caller.js";
import { ask, tell } from "./channel.js";
import { type Account, type OrderCall, trueTime } from "./history.js";
import { BANKS, keyOfTheMoment, lockOf, TTL_MS } from "./order.js";
import { ORDERS, SHOP } from "./shop.js";
import type { Witness } from "./witness.js";

async function deliverTransfer(caller: Caller): Promise<void> {
  const id = (await ask({ type: "job", queue: "transfers" })) as number;
  const order = transferOf(id);
  const name = [order.from, order.to];
  let own: { run: string; witness: Witness; endedAt?: number } | undefined;

  async function meanwhile({ token, checkpoint }: Transaction, run: string): Promise<void> {
    // A transaction does not tell its time left, so only a checkpoint or its commit vouches for it.
    const lease = { name, token, checkpoint, remainingMs: () => 0 };
    own = { run, witness: caller.witness(lease, { kind: "transaction" }) };
    await caller.pause();
    if (caller.random() < 0.1) await own.witness.checkpoint();
    caller.failSometimes(0.05);
    own.endedAt = trueTime();
  }

  try {
    const receipt = await caller.waiting(name, meanwhile, (work) => transfer(caller, order, work));
    if (own?.endedAt && own.run === receipt.run) own.witness.covered(own.endedAt);
    tell({ type: "transferred", ...order, ...receipt });
    tell({ type: "job done", queue: "transfers", id });
  } catch (error) {
    if (own && !(error instanceof CommitUnknownError))
      tell({ type: "rolled back", key: order.key, run: own.run });
    throw error;
  }
}

/** Reads one account at a time, so the sum is right only if `withLock` keeps transactions out. */
function audit(caller: Caller): Promise<void> {
  const accounts = caller.oneOf(BANKS);
  return caller.withLock(accounts, async (lease) => {
    const witness = caller.witness(lease, { kind: "audit" });
    const balances: number[] = [];
    for (const key of accounts)
      balances.push(((await caller.release.fenced(lease).get(key)) as Account).cents);
    witness.look();
    tell({ type: "total", key: lockOf(accounts[0] as string), cents: sum(balances) });
  });
}

/** Callers share the orders' ids, so one may confirm what another is cancelling. */
async function buy(caller: Caller): Promise<void> {
  const [key, { id, units, owner }] = [keyOfTheMoment("shop", 2000), caller.oneOf(ORDERS)];
  const shop = caller.release.inventory(caller.locks, key, SHOP);

  async function told(call: OrderCall, send: () => Promise<{ status: string; remainingMs?: number }>) {
    const from = trueTime();
    tell({ type: "ordering", key, id, call, at: from });
    const { status, remainingMs = 0 } = await send();
    tell({ type: "ordered", key, id, call, status, remainingMs, from, until: trueTime() });
    return status;
  }

  if ((await told("reserve", () => shop.reserve(id, { units, owner, ttl: `${TTL_MS}ms` }))) !== "reserved")
    return;
  await caller.pause();
  const choice = caller.random();
  // The rest walk away, and their reservations run out.
  if (choice < 0.15) await told("cancel", () => shop.cancel(id));
  else if (choice < 0.75) await told("confirm", () => shop.confirm(id));
  if (choice < 0.3) await told("refund", () => shop.refund(id));
}

export const AUDIT: Workload = { weight: 1, run: audit };
export const TRANSFER: Workload = { weight: 10, run: deliverTransfer };
export const SALE: Workload = { weight: 4, run: buy };
