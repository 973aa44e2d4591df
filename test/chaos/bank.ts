/** The banks: their accounts, the transfer that each id stands for, and the closing of their books. */
import { fenced, type Locks, type Transaction, transaction } from "../../src/index.js";
import { newId } from "../../src/util/ids.js";
import { seededRandom } from "../../tooling/statistics.js";
import type { Caller } from "./caller.js";
import type { Account, Fact, Receipt } from "./history.js";
import { BANKS, OPENING_CENTS } from "./order.js";

export interface Transfer {
  key: string;
  from: string;
  to: string;
  cents: number;
}

export function transferOf(id: number): Transfer {
  const random = seededRandom(id);
  const takeOne = <T>(items: T[]): T => items.splice(Math.floor(random() * items.length), 1)[0] as T;
  const accounts = [...takeOne([...BANKS])];
  const cents = 1 + Math.floor(0.5 * OPENING_CENTS * random());
  return { key: `transfer:${id}`, from: takeOne(accounts), to: takeOne(accounts), cents };
}

/** `meanwhile` runs between the debit and the credit. */
export function transfer(
  { locks, release }: { locks: Locks; release: Pick<Caller["release"], "transaction"> },
  { key, from, to, cents }: Transfer,
  meanwhile?: (tx: Transaction, run: string) => Promise<void>,
): Promise<Receipt> {
  async function move(tx: Transaction): Promise<Receipt> {
    const [payer, payee] = [tx.get(from), tx.get(to)] as [Account, Account];
    const receipt = { run: newId(), isPaid: payer.cents >= cents };
    if (receipt.isPaid) tx.set(from, { cents: payer.cents - cents, entries: payer.entries + 1 });
    await meanwhile?.(tx, receipt.run);
    if (receipt.isPaid) tx.set(to, { cents: payee.cents + cents, entries: payee.entries + 1 });
    return receipt;
  }
  return release.transaction(locks, [from, to], move, { once: key });
}

/** A transaction keeps a key's expiry, so the accounts must still have this one at the end. */
export function openAccounts(locks: Locks): Promise<void> {
  return locks.withLock(BANKS.flat(), async (lease) => {
    const opening: Account = { cents: OPENING_CENTS, entries: 0 };
    for (const account of BANKS.flat()) await fenced(lease).set(account, opening, { ttl: "1d" });
  });
}

/** Repeats the transfers that nobody has answered for, and then reads every account. */
export async function closeBooks(locks: Locks, unanswered: number[]): Promise<Fact[]> {
  const facts: Fact[] = [];
  for (const each of unanswered.map(transferOf))
    facts.push({
      type: "transferred",
      ...each,
      ...(await transfer({ locks, release: { transaction } }, each)),
    });
  await transaction(locks, BANKS.flat(), (tx) => {
    for (const key of BANKS.flat()) facts.push({ type: "closing balance", key, ...(tx.get(key) as Account) });
  });
  return facts;
}
