/** A round for each planted fault, which ends once the checkers have caught it. */
import { judge, round } from "./report.js";
import type { History, Plan } from "./round.js";
import { idlingOn, KINDS_OF_WAIT, stallsAmong, violationsIn } from "./verdicts.js";

/** For each thing that the checker must catch, how to count its cases. */
type Catches = Record<string, (history: History) => number>;

const breaches = (...rules: string[]): Catches =>
  Object.fromEntries(
    rules.map((rule) => [
      rule,
      (history) => violationsIn(history).filter((each) => each.rule === rule).length,
    ]),
  );

/** `atClose` can be seen only in the closing balances. */
async function catching(
  title: string,
  fault: Pick<Plan, "plant" | "ignoresTokens">,
  catches: Catches,
  atClose?: Catches,
): Promise<void> {
  const isEnough = (history: History): boolean => Object.values(catches).every((count) => count(history) > 0);
  const outcome = await round(title, { ...fault, isEnough, spoilsBooks: Boolean(atClose) });
  for (const [what, count] of Object.entries({ ...catches, ...atClose })) {
    const caught = count(outcome);
    judge(`the checker caught ${caught} of "${what}"`, caught > 0);
  }
}

export async function withPlantedFaults(): Promise<void> {
  const stalls: Catches = Object.fromEntries(
    KINDS_OF_WAIT.map((kind) => [
      `${kind} stalled`,
      ({ idling }) => stallsAmong(idlingOn(kind, idling())).length,
    ]),
  );
  await catching(
    "With no owner check in release",
    { plant: "release by anyone" },
    breaches("conflicting leases"),
  );
  await catching(
    "With an invalidate that frees the loader's claim",
    { plant: "second loader" },
    breaches("two loads at once"),
  );
  await catching("With polls that a waiter cannot win", { plant: "stall" }, stalls);
  await catching(
    "With the store's token check off",
    { ignoresTokens: true },
    { "a lost write": ({ store }) => store.lostWrites },
  );
  await catching(
    "With a commit that leaves out one account",
    { plant: "torn write" },
    breaches("a bank's total changed", "an account had two balances after one entry"),
  );
  await catching(
    "With a commit that leaves out its once record",
    { plant: "double credit" },
    breaches("a transfer was committed twice"),
    breaches("an account differs from its transfers"),
  );
  await catching(
    "With a group that keeps a failed member's writes",
    { plant: "failed member's writes" },
    breaches("a bank's total changed"),
  );
  await catching(
    "With a cart that sells only its first item",
    { plant: "half-sold cart" },
    breaches("a cart was changed in part"),
  );
  await catching(
    "With a reserve that forgets the sales",
    { plant: "oversale" },
    breaches("more was promised than the stock or an owner's limit", "a market promised more than it had"),
  );
  await catching(
    "With a running step taken for done",
    { plant: "skipped step" },
    breaches("a step was skipped"),
  );
}
