import { transaction } from "edgelock";
import { setUpSimulated } from "../support/clock.js";

/** The accounts "a" and "b", with 100 each. */
export async function bank(options) {
  const setting = await setUpSimulated(options);
  await setting.site.command("MSET", "a", 100, "b", 100);
  return setting;
}

export const balances = (site) => site.command("MGET", "a", "b");

/** Moves money from "a" to "b", and gives what is left. `then` runs after the writes, and may give another value. */
export const transfer = (locks, cents, options, then) =>
  transaction(
    locks,
    ["b", "a"],
    (tx) => {
      tx.set("a", tx.get("a") - cents);
      tx.set("b", tx.get("b") + cents);
      return then ? then(tx) : tx.get("a");
    },
    options,
  );
