/**
 * `npm run chaos -- [--seed 1] [--seeds 1] [--acquisitions 3000] [--seconds 300] [--main-only]`.
 * docs/performance.md has the method.
 */
import { parseArgs } from "node:util";
import { readInteger } from "../../src/util/input.js";
import { checkHolds, groupBy, type Violation } from "./checker.js";
import { checkFacts } from "./fact-checker.js";
import type { HoldRecord } from "./history.js";
import { TTL_MS } from "./order.js";
import type { Idling } from "./progress-checker.js";
import { type History, type Outcome, type Plan, runRound } from "./round.js";

const text = { type: "string" } as const;
const { values } = parseArgs({
  options: { seed: text, seeds: text, acquisitions: text, seconds: text, "main-only": { type: "boolean" } },
});
const firstSeed = readInteger("--seed", values.seed ?? 1, 0, 10_000);
const seeds = readInteger("--seeds", values.seeds ?? 1, 1, 1000);
// A round's history is kept in memory, so a longer run takes more seeds.
const acquisitions = readInteger("--acquisitions", values.acquisitions ?? 3000, 1, 250_000);
const mostSeconds = readInteger("--seconds", values.seconds ?? 300, 1, 3600);

const violationsIn = ({ holds, facts }: History): Violation[] => [
  ...checkHolds([...holds.values()]),
  ...checkFacts(facts),
];

const stallsAmong = (idling: Idling[]): Idling[] => idling.filter(({ idleMs, boundMs }) => idleMs > boundMs);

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
  const { holds, seconds, networkFaults, harm, failovers, crashes } = outcome;
  const harms = { "network faults": networkFaults, ...harm.done, failovers: failovers.length };
  console.log(
    `  ${holds.size} acquisitions in ${seconds.toFixed(0)} s, under ${listed(Object.entries(harms))}`,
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

async function withoutDataLoss(seed: number): Promise<number> {
  const isEnough = ({ holds, harm }: History): boolean => holds.size >= acquisitions && harm.hasDoneEach;
  const outcome = await round("Without data loss", { isEnough }, seed);
  const [holds, violations, idling] = [[...outcome.holds.values()], violationsIn(outcome), outcome.idling()];
  const renewed = holds.filter(
    ({ kind, enteredAt, vouchedAt = 0 }) =>
      vouchedAt - enteredAt > (kind.startsWith("30 s") ? 30_000 : TTL_MS),
  );
  console.log(`  leases: ${tally(holds, ({ kind }) => kind)}`);
  console.log(`  valid past their ttl: ${tally(renewed, ({ kind }) => kind)}`);
  console.log(`  answers: ${tally(outcome.facts, ({ type }) => type)}`);
  judge(`${acquisitions} acquisitions were reached in time`, holds.length >= acquisitions);
  judge(`${violations.length} violations of safety`, violations.length === 0, violations);
  const [stalls, longestMs] = [stallsAmong(idling), Math.round(idling[0]?.idleMs ?? 0)];
  judge(
    `${stalls.length} stalls; the longest unexcused idling was ${longestMs} ms`,
    stalls.length === 0,
    stalls,
  );
  judgeStoreAndLeftovers(outcome);
  return holds.length;
}

async function withFailovers(): Promise<void> {
  const isEnough = ({ holds, failovers }: History): boolean =>
    holds.size >= acquisitions / 4 && failovers.length >= 5;
  const outcome = await round("With failovers to a replica that is behind", { isEnough, failsOver: true });
  const violations = violationsIn(outcome);
  const onQuorum = violations.filter(({ name }) => name.startsWith("quorum"));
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

async function catching(
  what: string,
  title: string,
  fault: Pick<Plan, "plant" | "ignoresTokens">,
  count = (history: History): number => violationsIn(history).filter(({ rule }) => rule === what).length,
): Promise<void> {
  let caught = 0;
  function isEnough(history: History): boolean {
    caught = count(history);
    return caught > 0;
  }
  await round(title, { ...fault, isEnough });
  judge(`the checker caught ${what}: ${caught}`, caught > 0);
}

async function withPlantedFaults(): Promise<void> {
  await catching("conflicting leases", "With the owner check removed from release", {
    plant: "release by anyone",
  });
  await catching("two loads at once", "With an invalidate that frees the loader's claim", {
    plant: "second loader",
  });
  const stalls = (history: History): number => stallsAmong(history.idling()).length;
  await catching(
    "stalled waiters",
    "With an acquire that only a first poll can win",
    { plant: "stall" },
    stalls,
  );
  const lostWrites = ({ store }: History): number => store.lostWrites;
  await catching("lost writes", "With the store's token check off", { ignoresTokens: true }, lostWrites);
}

// Through `exit`, so that the servers and any stopped client are ended too.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

console.log("A seed fixes the choice of workloads and faults, but not how the processes interleave.");
let total = 0;
for (let seed = firstSeed; seed < firstSeed + seeds; seed++) total += await withoutDataLoss(seed);
if (!values["main-only"]) {
  await withFailovers();
  await withPlantedFaults();
}
console.log(`\n${process.exitCode ? "FAILED" : "Passed"}, with ${total} acquisitions without data loss.`);
