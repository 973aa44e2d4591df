/**
 * `npm run chaos -- [--seed 1] [--seeds 1] [--acquisitions 3000] [--seconds 300] [--only pipe]`.
 * `--only` takes one of `ROUNDS`. docs/performance.md has the method.
 */
import type { Violation } from "./checker.js";
import type { Fact, HoldRecord } from "./history.js";
import { acquisitions, fewer, firstSeed, only, seeds } from "./options.js";
import { isOnQuorum, TTL_MS, type Way } from "./order.js";
import { withPlantedFaults } from "./planted-rounds.js";
import { describeMoney, judge, round, tally } from "./report.js";
import type { History, Outcome } from "./round.js";
import { idlingOn, KINDS_OF_WAIT, stallsAmong, violationsIn } from "./verdicts.js";

let total = 0;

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

function judgeStoreAndLeftovers({ store: { lostWrites, acknowledged, refused }, leftovers }: Outcome): void {
  judge(
    `the fenced store lost ${lostWrites} of ${acknowledged} acknowledged writes, and refused ${refused}`,
    lostWrites === 0 && refused < acknowledged,
  );
  judge("afterwards every lock can be taken, and every key expires", leftovers.length === 0, leftovers);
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
const chosen = Object.entries(ROUNDS).filter(([name]) => name === (only ?? name));
if (chosen.length === 0) throw new Error(`--only takes one of: ${Object.keys(ROUNDS).join(", ")}.`);
for (let seed = firstSeed; seed < firstSeed + seeds; seed++) for (const [, run] of chosen) await run(seed);
console.log(`\n${process.exitCode ? "FAILED" : "Passed"}, with ${total} acquisitions without data loss.`);
