/**
 * `npm run chaos -- [--seed 1] [--seeds 1] [--acquisitions 3000] [--seconds 300] [--only pipe]`.
 * `--only` takes one of `ROUNDS`. docs/performance.md has the method.
 */
import { parseArgs } from "node:util";
import { readInteger } from "../../src/util/input.js";
import { sum } from "../../tooling/statistics.js";
import { checkHolds, groupBy, type Violation } from "./checker.js";
import { GUARD_RULES } from "./guard-checker.js";
import type { Fact, HoldRecord } from "./history.js";
import { MARKET_RULES } from "./market-checker.js";
import { checkBooks, MONEY_RULES } from "./money-checker.js";
import { isOnQuorum, spaceOf, TTL_MS, type Way } from "./order.js";
import type { Idling } from "./progress-checker.js";
import { type History, type Outcome, type Plan, runRound } from "./round.js";
import { checkFacts } from "./rules.js";

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: { seed: text, seeds: text, acquisitions: text, seconds: text, only: text },
});
const firstSeed = readInteger("--seed", values.seed ?? 1, 0, 10_000);
const seeds = readInteger("--seeds", values.seeds ?? 1, 1, 1000);
// A round's history is kept in memory, so a longer run takes more seeds.
const acquisitions = readInteger("--acquisitions", values.acquisitions ?? 3000, 1, 250_000);
const fewer = values.only ? acquisitions : Math.ceil(acquisitions / 6);
const mostSeconds = readInteger("--seconds", values.seconds ?? 300, 1, 3600);

let total = 0;

const violationsIn = ({ holds, facts }: History): Violation[] => [
  ...checkHolds([...holds.values()]),
  ...checkFacts(facts, { ...GUARD_RULES, ...MONEY_RULES, ...MARKET_RULES }),
  ...checkBooks(facts),
];

const stallsAmong = (idling: Idling[]): Idling[] => idling.filter(({ idleMs, boundMs }) => idleMs > boundMs);

const KINDS_OF_WAIT = ["a lock", "a quorum", "a guard"] as const;

function idlingOn(kind: (typeof KINDS_OF_WAIT)[number], idling: Idling[]): Idling[] {
  const kindOf = (lock: string) =>
    isOnQuorum(lock) ? "a quorum" : spaceOf(lock) === "lock" ? "a lock" : "a guard";
  return idling.filter(({ lock }) => kindOf(lock) === kind);
}

/** No quorum can keep a lease that only a bare majority had granted or renewed, once one of those forgets it. */
function lostItsMajority({ records }: Violation, { failovers }: History): boolean {
  const [first, second] = records as [HoldRecord, HoldRecord];
  return [first, second].some(({ nodes = [] }) =>
    failovers.some(
      ({ from, until, node }) =>
        from <= second.enteredAt &&
        first.enteredAt - TTL_MS <= until &&
        nodes.filter((each) => each !== node).length < 2,
    ),
  );
}

function judge(claim: string, isTrue: boolean, evidence: unknown[] = []): void {
  console.log(`  ${isTrue ? "ok    " : "FAILED"}  ${claim}`);
  if (isTrue) return;
  for (const each of evidence.slice(0, 3)) console.log(`          ${JSON.stringify(each)}`);
  process.exitCode = 1;
}

const listed = (counts: [string, number][]): string =>
  counts.map(([what, count]) => `${count} ${what}`).join(", ");

const tally = <T>(items: T[], kindOf: (item: T) => string): string =>
  listed(groupBy(items, (item) => [kindOf(item)]).map(([kind, { length }]) => [kind, length]));

async function round(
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
    `  ${holds.size} acquisitions in ${seconds.toFixed(0)} s, under ${listed(Object.entries(harms).filter(([, count]) => count > 0))}`,
  );
  if (crashes > 0) judge("no client crashed", false);
  return outcome;
}

function judgeStoreAndLeftovers({ store: { lostWrites, acknowledged, refused }, leftovers }: Outcome): void {
  judge(
    `the fenced store lost ${lostWrites} of ${acknowledged} acknowledged writes, and refused ${refused}`,
    lostWrites === 0 && refused < acknowledged,
  );
  judge("afterwards every lock can be taken, and every key expires", leftovers.length === 0, leftovers);
}

function describeMoney({ facts }: History): string {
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

const TITLES: Record<Way, string> = {
  pipe: "Without data loss",
  http: "Over HTTP",
  tcp: "Over TCP",
  cluster: "On a cluster whose slots move",
};

async function withoutDataLoss(way: Way, seed: number, least: number): Promise<void> {
  const hasGroups = (facts: Fact[]): boolean => facts.some(({ type }) => type === "followed");
  const isEnough = ({ holds, facts, harm }: History): boolean =>
    holds.size >= least && harm.hasDoneEach && hasGroups(facts);
  const outcome = await round(TITLES[way], { isEnough, way }, seed);
  const [holds, violations, idling] = [[...outcome.holds.values()], violationsIn(outcome), outcome.idling()];
  const renewed = holds.filter(
    ({ kind, enteredAt, vouchedAt = 0 }) =>
      vouchedAt - enteredAt > (kind.startsWith("30 s") ? 30_000 : TTL_MS),
  );
  console.log(`  leases: ${tally(holds, ({ kind }) => kind)}`);
  console.log(`  valid past their ttl: ${tally(renewed, ({ kind }) => kind)}`);
  console.log(`  answers: ${tally(outcome.facts, ({ type }) => type)}`);
  const orders = outcome.facts.filter((fact) => fact.type === "ordered");
  console.log(`  orders: ${tally(orders, ({ status }) => status)}`);
  const errors = outcome.facts.filter(({ type }) => type === "error");
  console.log(`  errors: ${tally(errors, ({ key }) => key)}`);
  console.log(`  in all: ${describeMoney(outcome)}`);
  judge(
    `${least} acquisitions and a group were reached in time`,
    holds.length >= least && hasGroups(outcome.facts),
  );
  judge(`${violations.length} violations of safety`, violations.length === 0, violations);
  for (const kind of KINDS_OF_WAIT) {
    const ofKind = idlingOn(kind, idling);
    const [stalls, longestMs] = [stallsAmong(ofKind), Math.round(ofKind[0]?.idleMs ?? 0)];
    judge(
      `${stalls.length} stalls of ${kind}; the longest unexcused idling was ${longestMs} ms`,
      stalls.length === 0,
      stalls,
    );
  }
  judgeStoreAndLeftovers(outcome);
  total += holds.length;
}

async function withFailovers(seed: number): Promise<void> {
  const isEnough = ({ holds, failovers }: History): boolean =>
    holds.size >= acquisitions / 4 && failovers.length >= 5;
  const outcome = await round(
    "With failovers to a replica that is behind",
    { isEnough, failsOver: true },
    seed,
  );
  const violations = violationsIn(outcome);
  const onQuorum = violations.filter(({ name }) => isOnQuorum(name));
  const unexplained = onQuorum.filter((violation) => !lostItsMajority(violation, outcome));
  console.log(
    `  ${violations.length - onQuorum.length} violations on the single database, which promises nothing here`,
  );
  console.log(
    `  ${onQuorum.length - unexplained.length} on the quorum where a bare majority had granted and one of those forgot`,
  );
  judge(`${unexplained.length} other violations on the quorum`, unexplained.length === 0, unexplained);
  judgeStoreAndLeftovers(outcome);
}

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

async function withPlantedFaults(): Promise<void> {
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
    breaches("more was promised than the stock or an owner's limit"),
  );
  await catching(
    "With a running step taken for done",
    { plant: "skipped step" },
    breaches("a step was skipped"),
  );
}

// Through `exit`, so that the servers and any stopped client are ended too.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

console.log("A seed fixes the choice of workloads and faults, but not how the processes interleave.");
const ROUNDS: Record<string, (seed: number) => Promise<void>> = {
  pipe: (seed) => withoutDataLoss("pipe", seed, acquisitions),
  http: (seed) => withoutDataLoss("http", seed, fewer),
  tcp: (seed) => withoutDataLoss("tcp", seed, fewer),
  cluster: (seed) => withoutDataLoss("cluster", seed, fewer),
  failovers: withFailovers,
  planted: withPlantedFaults,
};
const chosen = Object.entries(ROUNDS).filter(([name]) => name === (values.only ?? name));
if (chosen.length === 0) throw new Error(`--only takes one of: ${Object.keys(ROUNDS).join(", ")}.`);
for (let seed = firstSeed; seed < firstSeed + seeds; seed++) for (const [, run] of chosen) await run(seed);
console.log(`\n${process.exitCode ? "FAILED" : "Passed"}, with ${total} acquisitions without data loss.`);
