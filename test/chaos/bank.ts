/** The banks: their accounts, the transfer that each id stands for, and the closing of their books. */
import {
  fenced,
  type Locks,
  type Transaction,
  type TransactionOptions,
  transaction,
} from "../../src/index.js";
import { newId } from "../../src/util/ids.js";
import { seededRandom } from "../../tooling/statistics.js";
import type { Caller } from "./caller.js";
import type { Account, Fact, Receipt, TransferQueue } from "./history.js";
import { BANKS, HOT_BANKS, lockOf, OPENING_CENTS } from "./order.js";

export interface Transfer {
  key: string;
  from: string;
  to: string;
  cents: number;
}

const OTHER_BANKS = BANKS.filter((bank) => !HOT_BANKS.includes(bank));

export function transferOf(queue: TransferQueue, id: number): Transfer {
  const random = seededRandom(id);
  const takeOne = <T>(items: T[]): T => items.splice(Math.floor(random() * items.length), 1)[0] as T;
  const accounts =
    queue === "transfers" ? [...takeOne([...OTHER_BANKS])] : takeOne([...HOT_BANKS]).slice(0, 2);
  const cents = 1 + Math.floor(0.5 * OPENING_CENTS * random());
  const [from, to] = [takeOne(accounts), takeOne(accounts)];
  return { key: `${lockOf(from)}/transfer:${id}`, from, to, cents };
}

/** `meanwhile` runs between the debit and the credit. */
export function transfer(
  { locks, release }: { locks: Locks; release: Pick<Caller["release"], "transaction"> },
  { key, from, to, cents }: Transfer,
  meanwhile?: (tx: Transaction, receipt: Receipt) => Promise<void>,
  options?: TransactionOptions,
): Promise<Receipt> {
  async function move(tx: Transaction): Promise<Receipt> {
    const [payer, payee] = [tx.get(from), tx.get(to)] as [Account, Account];
    const receipt: Receipt = { run: newId(), isPaid: payer.cents >= cents, found: [payer, payee] };
    if (receipt.isPaid) tx.set(from, entered(payer, -cents));
    await meanwhile?.(tx, receipt);
    if (receipt.isPaid) tx.set(to, entered(payee, cents));
    return receipt;
  }
  return release.transaction(locks, [from, to], move, { ...options, once: key });
}

const entered = ({ cents, entries }: Account, gain: number): Account => ({
  cents: cents + gain,
  entries: entries + 1,
});

export const balancesOf = ({ from, to }: Transfer, [payer, payee]: Receipt["found"]): Fact[] => [
  { type: "balance", key: from, ...payer },
  { type: "balance", key: to, ...payee },
];

/** What a receipt says of its transfer, and of the accounts before and after it. */
export function factsOf(order: Transfer, receipt: Receipt): Fact[] {
  const [payer, payee] = receipt.found;
  const after = receipt.isPaid
    ? balancesOf(order, [entered(payer, -order.cents), entered(payee, order.cents)])
    : [];
  return [{ type: "transferred", ...order, ...receipt }, ...balancesOf(order, receipt.found), ...after];
}

/** A transaction keeps a key's expiry, so the accounts must still have this one at the end. */
export async function openAccounts(locks: Locks): Promise<void> {
  const opening: Account = { cents: OPENING_CENTS, entries: 0 };
  for (const account of BANKS.flat())
    await locks.withLock(account, (lease) => fenced(lease).set(account, opening, { ttl: "1d" }));
}

/** Repeats the transfers that nobody has answered for, and then reads every account. */
export async function closeBooks(locks: Locks, unanswered: Transfer[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const each of unanswered)
    facts.push(...factsOf(each, await transfer({ locks, release: { transaction } }, each)));
  for (const key of BANKS.flat()) {
    const account = await transaction(locks, key, (tx) => tx.get(key) as Account);
    facts.push({ type: "closing balance", key, ...account });
  }
  return facts;
}
