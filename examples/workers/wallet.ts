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
      if (tx.number(payer) < cents) return "not enough";
      tx.add(payer, -cents);
      tx.add(payee, cents);
      return "sent";
    },
    { once: ["transfer", from, id], input: { to, cents }, remember: "30d" },
  );
}
