/** Wallets in Redis. A transfer moves all of its money or none, and once, however often it is sent. */
import { env } from "cloudflare:workers";
import { createLocks, transaction } from "edgelock";

const locks = createLocks({ env });

/** After any error, call it again with the same `id`. */
export async function transfer(
  id: string,
  from: string,
  to: string,
  cents: number,
): Promise<"sent" | "not enough"> {
  if (!Number.isSafeInteger(cents) || cents <= 0) throw new RangeError("Send a whole number of cents.");
  const [payer, payee] = [`wallet:${from}`, `wallet:${to}`];
  return transaction(
    locks,
    [payer, payee],
    (tx) => {
      const balance = tx.get<number>(payer) ?? 0;
      if (balance < cents) return "not enough";
      tx.set(payer, balance - cents);
      tx.set(payee, (tx.get<number>(payee) ?? 0) + cents);
      return "sent";
    },
    { once: ["transfer", from, id], remember: "30d" },
  );
}
