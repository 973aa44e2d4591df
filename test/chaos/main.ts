/** `npm run chaos -- [--seed 1] [--acquisitions 3000] [--seconds 120]`. docs/performance.md has the method. */
import { parseArgs } from "node:util";
import { readInteger } from "../../src/util/input.js";
import { checkHolds, checkIncrements, checkOnce, type Violation } from "./checker.js";
import { type HoldRecord, TTL_MS } from "./history.js";
import { type History, type Outcome, type Plan, runRound } from "./round.js";

const { values } = parseArgs({
  options: { seed: { type: "string" }, acquisitions: { type: "string" }, seconds: { type: "string" } },
});
const seed = readInteger("--seed", values.seed ?? 1, 0, 10_000);
const acquisitions = readInteger("--acquisitions", values.acquisitions ?? 3000, 1);
const mostSeconds = readInteger("--seconds", values.seconds ?? 120, 1, 3600);

const MOST_REFUSED_SHARE = 0.05;

const violationsIn = ({ holds, onceResults, increments }: History): Violation[] => [
  ...checkHolds([...holds.values()]),
  ...checkOnce(onceResults),
  ...checkIncrements(increments),
];

/** No quorum can keep a lease that only a bare majority had granted, once one of those forgets it. */
function lostItsMajority({ records }: Violation, { failovers }: History): boolean {
  const [first, second] = records as [HoldRecord, HoldRecord];
  return [first, second].some(({ nodes = [] }) =>
    failovers.some(
      ({ startedAt, endedAt, node }) =>
        startedAt <= second.enteredAt &&
        first.enteredAt - TTL_MS <= endedAt &&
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

async function round(title: string, plan: Omit<Plan, "seed" | "mostSeconds">): Promise<Outcome> {
  console.log(`\n${title}`);
  const outcome = await runRound({ ...plan, seed, mostSeconds });
  const kinds = new Set([...outcome.holds.values()].map(({ kind }) => kind));
  console.log(
    `  ${outcome.holds.size} acquisitions of ${kinds.size} kinds, ${outcome.increments.length} fenced writes and ${outcome.onceResults.length} results of once, under ${outcome.harm}`,
  );
  return outcome;
}

function judgeStoreAndLeftovers({ store, leftovers }: Outcome): void {
  judge(
    `the fenced store lost ${store.lostWrites} of ${store.acknowledged} acknowledged writes`,
    store.lostWrites === 0,
  );
  judge(`it refused ${store.refused}`, store.refused < MOST_REFUSED_SHARE * store.acknowledged);
  judge("afterwards every lock can be taken, and every key expires", leftovers.length === 0, leftovers);
}

async function withoutDataLoss(): Promise<void> {
  const outcome = await round("Without data loss", { isEnough: ({ holds }) => holds.size >= acquisitions });
  const violations = violationsIn(outcome);
  judge(`${acquisitions} acquisitions were reached in time`, outcome.holds.size >= acquisitions);
  judge(
    `${violations.length} conflicting leases, falling tokens, lost writes or second completions`,
    violations.length === 0,
    violations,
  );
  judgeStoreAndLeftovers(outcome);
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

async function withPlantedFaults(): Promise<void> {
  const conflicts = (history: History): number =>
    violationsIn(history).filter(({ rule }) => rule === "conflicting leases").length;
  const broken = await round("With the owner check removed from release", {
    hasBrokenRelease: true,
    isEnough: (history) => conflicts(history) > 0,
  });
  judge(`the checker caught ${conflicts(broken)} conflicting leases`, conflicts(broken) > 0);
  const { store } = await round("With the store's token check off", {
    ignoresTokens: true,
    isEnough: (history) => history.store.lostWrites > 0,
  });
  judge(`the checker caught ${store.lostWrites} lost writes`, store.lostWrites > 0);
}

// Through `exit`, so that the servers and any stopped client are ended too.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

console.log(
  `Seed ${seed}. It fixes the choice of workloads and faults, but not how the processes interleave.`,
);
await withoutDataLoss();
await withFailovers();
await withPlantedFaults();
