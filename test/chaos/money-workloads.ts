/** Transfers between accounts, and sales from an inventory. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Transaction, TransactionOptions } from "../../src/index.js";
import { deferred } from "../../src/util/time.js";
import { sum } from "../../tooling/statistics.js";
import { balancesOf, factsOf, transfer, transferOf } from "./bank.js";
import { type Caller, WorkFailed, type Workload } from "./caller.js";
import { ask, tell } from "./channel.js";
import { type Account, type OrderCall, type Receipt, type TransferQueue, trueTime } from "./history.js";
import { BANKS, keyOfTheMoment, lockOf, TTL_MS } from "./order.js";
import { ORDERS, SHOP } from "./shop.js";
import type { Witness } from "./witness.js";

const CHANCE_OF_HANG = 0.002;
/** A lease that is renewed would keep a callback that hangs in it for good. */
const MAX_HOLD_MS = 3 * TTL_MS;

/** For each pair of accounts, the token that a follower of this process's last transaction would have. */
const nextTokens = new Map<string, number>();

/** Some callers give up, as likely in the line as in their turn or while their commit is on its way. */
function optionsOf(caller: Caller): TransactionOptions {
  if (caller.random() > 0.1) return { maxHold: MAX_HOLD_MS };
  const stop = new AbortController();
  setTimeout(() => stop.abort(new WorkFailed()), 60 * caller.random());
  return { maxHold: MAX_HOLD_MS, signal: stop.signal };
}

async function deliverTransfer(caller: Caller, queue: TransferQueue): Promise<void> {
  const id = (await ask({ type: "job", queue })) as number;
  const [order, { release }] = [transferOf(queue, id), caller];
  const name = [order.from, order.to].sort();
  const locks =
    BANKS.findIndex((bank) => bank.includes(order.from)) % 2 ? caller.locksWithNoTtl : caller.locks;
  const hang = deferred<void>();
  let own: { receipt: Receipt; witness: Witness; endedAt?: number } | undefined;

  async function meanwhile({ token, checkpoint }: Transaction, receipt: Receipt): Promise<void> {
    // A transaction does not tell its time left, so only a checkpoint or its commit vouches for it.
    const lease = { name, token, checkpoint, remainingMs: () => 0 };
    own = { receipt, witness: caller.witness(lease, { kind: queue.slice(0, -1) }) };
    if (!caller.order.previousRelease && nextTokens.get(String(name)) === token)
      tell({ type: "followed", key: order.key });
    nextTokens.set(String(name), token + 1);
    if (caller.random() < 0.5) await caller.pause();
    if (caller.random() < CHANCE_OF_HANG) await new Promise(() => sleep(TTL_MS).then(hang.resolve));
    if (caller.random() < 0.05) await own.witness.checkpoint();
    caller.failSometimes(0.05);
    own.endedAt = trueTime();
  }

  async function send(): Promise<void> {
    try {
      const receipt = await caller.waiting(name, meanwhile, (work) =>
        transfer({ locks, release }, order, work, optionsOf(caller)),
      );
      if (own?.endedAt && own.receipt.run === receipt.run) own.witness.covered(own.endedAt);
      for (const fact of factsOf(order, receipt)) tell(fact);
      tell({ type: "job done", queue, id });
    } catch (error) {
      if (own && !(error instanceof release.CommitUnknownError))
        tell({ type: "rolled back", key: order.key, run: own.receipt.run });
      // A callback's own error is an answer too, and must not rest on writes that never landed.
      if (own && error instanceof WorkFailed)
        for (const fact of balancesOf(order, own.receipt.found)) tell(fact);
      caller.tolerate(error);
    }
  }
  // The lane goes on without a callback that hangs.
  await Promise.race([send(), hang.promise]);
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
export const TRANSFER: Workload = { weight: 6, run: (caller) => deliverTransfer(caller, "transfers") };
export const HOT_TRANSFER: Workload = {
  weight: 10,
  run: (caller) => deliverTransfer(caller, "hot transfers"),
};
export const SALE: Workload = { weight: 4, run: buy };
