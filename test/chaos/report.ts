/** What is printed of a round. */
import { sum } from "../../tooling/statistics.js";
import { groupBy } from "./checker.js";
import type { Fact } from "./history.js";
import { firstSeed, mostSeconds } from "./options.js";
import { type History, type Outcome, type Plan, runRound } from "./round.js";

export function judge(claim: string, isTrue: boolean, evidence: unknown[] = []): void {
  console.log(`  ${isTrue ? "ok    " : "FAILED"}  ${claim}`);
  if (isTrue) return;
  for (const each of evidence.slice(0, 3)) console.log(`          ${JSON.stringify(each)}`);
  process.exitCode = 1;
}

const listed = (counts: [string, number][]): string =>
  counts.map(([what, count]) => `${count} ${what}`).join(", ");

export const tally = <T>(items: T[], kindOf: (item: T) => string): string =>
  listed(groupBy(items, (item) => [kindOf(item)]).map(([kind, { length }]) => [kind, length]));

export async function round(
  title: string,
  plan: Omit<Plan, "seed" | "mostSeconds">,
  seed = firstSeed,
): Promise<Outcome> {
  console.log(`\n${title}, seed ${seed}`);
  const outcome = await runRound({ ...plan, seed, mostSeconds });
  const { holds, seconds, networkFaults, slotMoves, harm, failovers, crashes } = outcome;
  const harms = {
    "network faults": networkFaults,
    ...harm.done,
    failovers: failovers.length,
    "slot moves": slotMoves,
  };
  console.log(
    `  ${holds.size} acquisitions in ${seconds.toFixed(0)} s, under ${listed(Object.entries(harms).filter(([, count]) => count > 0)) || "no harm"}`,
  );
  if (crashes > 0) judge("no client crashed", false);
  return outcome;
}

export function describeMoney({ facts }: History): string {
  const receipts = facts.filter((fact) => fact.type === "transferred");
  const keysOf = (some: Fact[]): number => new Set(some.map(({ key }) => key)).size;
  const counts = facts.filter((fact) => fact.type === "stocktaking");
  const markets = facts.filter((fact) => fact.type === "market count");
  return listed([
    ["transfers", keysOf(receipts)],
    ["of them paid", keysOf(receipts.filter(({ isPaid }) => isPaid))],
    ["runs that followed in a group", facts.filter(({ type }) => type === "followed").length],
    ["units sold", sum([...counts, ...markets.flatMap(({ levels }) => levels)].map(({ sold }) => sold))],
    [
      "carts sold",
      markets.flatMap(({ orders }) => orders).filter(([, second]) => second?.status === "confirmed").length,
    ],
    ["top-ups", markets.flatMap(({ added }) => added).filter(Boolean).length],
    ["webhooks", keysOf(facts.filter(({ type }) => type === "acknowledged"))],
  ]);
}
