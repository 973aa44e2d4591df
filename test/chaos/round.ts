/** One round: start everything, do harm until there is enough history, heal, and look at what is left. */
import { setTimeout as sleep } from "node:timers/promises";
import { startBridge } from "../../src/testing/bridge.js";
import type { Engine } from "../../src/testing/engine.js";
import { seededRandom } from "../../tooling/statistics.js";
import { reportAbsences } from "./absences.js";
import { closingFacts, findLeftovers, locksOn } from "./aftermath.js";
import { openAccounts } from "./bank.js";
import { Clients } from "./clients.js";
import { Deliveries } from "./deliveries.js";
import { Harm } from "./harm.js";
import { type Excuse, type Fact, type HoldRecord, type Span, trueTime, type WaitRecord } from "./history.js";
import { Network } from "./network.js";
import { Observer } from "./observer.js";
import { type Plant, QUORUM, SINGLE } from "./order.js";
import { findIdling, type Idling } from "./progress-checker.js";
import { type RedisNode, startRedisNode } from "./redis-node.js";
import { FencedStore } from "./store.js";

export interface History {
  holds: Map<string, HoldRecord>;
  facts: Fact[];
  store: FencedStore;
  harm: Harm;
  /** `node` is the one of the quorum's that failed along with the single database. */
  failovers: (Span & { node: number })[];
  /** Empty in a round with failovers, whose records go back in time. */
  idling(): Idling[];
}

export interface Plan {
  seed: number;
  mostSeconds: number;
  isEnough(history: History): boolean;
  failsOver?: boolean;
  isOverHttp?: boolean;
  plant?: Plant;
  /** A planted fault that shows in the closing balances. */
  spoilsBooks?: boolean;
  ignoresTokens?: boolean;
}

export interface Outcome extends History {
  seconds: number;
  networkFaults: number;
  crashes: number;
  /** What was wrong once the harm had stopped. A round with a planted fault does not look. */
  leftovers: string[];
}

export async function runRound(plan: Plan): Promise<Outcome> {
  const { seed, plant, failsOver } = plan;
  const hasFault = Boolean(plant || plan.ignoresTokens);
  const nodes = await Promise.all([SINGLE, ...QUORUM].map(() => startRedisNode()));
  const nodeAt = (index: number): RedisNode => nodes[index] as RedisNode;
  const [holds, waits] = [new Map<string, HoldRecord>(), new Map<string, WaitRecord>()];
  const [facts, excuses]: [Fact[], Excuse[]] = [[], []];
  const excuse = (each: Excuse): void => void excuses.push(each);
  const store = new FencedStore(!plan.ignoresTokens);
  const network = new Network(seededRandom(seed), excuse);
  const engines = nodes.map(({ engine }) => engine);
  await openAccounts(locksOn([nodeAt(SINGLE).engine]));
  const queues = {
    transfers: new Deliveries(seededRandom(seed + 200_000)),
    webhooks: new Deliveries(seededRandom(seed + 300_000)),
  };
  const serve = (engine: Engine, node: number) =>
    startBridge(engine, (_, forward) => network.carry(node, forward));
  const bridges = plan.isOverHttp ? await Promise.all(engines.map(serve)) : undefined;
  const observer = failsOver ? undefined : new Observer(engines, network, excuse);
  const stopReporting = reportAbsences(excuse);
  const clients = new Clients(
    { seed, plant, failsOver, bridges: bridges?.map(({ url, token }) => ({ url, token })) },
    {
      onReport(report) {
        if (report.type === "wait") observer?.noteWait(report.lock);
        if (report.type === "hold") holds.set(report.id, report);
        else if (report.type === "wait") waits.set(report.id, report);
        else if (report.type === "excuse") excuse(report);
        else if (report.type === "job done") queues[report.queue].answered(report.id);
        else facts.push(report);
      },
      async answer(question) {
        if (question.type === "store") return store.answer(question);
        if (question.type === "job") return queues[question.queue].next();
        if (question.type === "flush") return;
        const { node, command } = question;
        return network.carry(node, () => nodeAt(node).engine(command));
      },
    },
  );

  const random = seededRandom(seed + 100_000);
  const harm = new Harm(random, clients, network, excuse);
  const idling = (): Idling[] =>
    observer ? findIdling(observer, [...holds.values()], [...waits.values()], excuses) : [];
  const history: History = { holds, facts, store, harm, failovers: [], idling };
  const startedAt = trueTime();
  const seconds = (): number => (trueTime() - startedAt) / 1000;
  while (!plan.isEnough(history) && seconds() < plan.mostSeconds && clients.crashes === 0) {
    // Faulty requests and stalled holders are enough to show a planted fault, and harm would excuse a stall.
    await (hasFault ? sleep(250) : harm.next());
    if (!failsOver) continue;
    const [from, node] = [trueTime(), QUORUM[Math.floor(random() * QUORUM.length)] as number];
    await Promise.all([SINGLE, node].map((index) => nodeAt(index).failOver(50 + 250 * random())));
    history.failovers.push({ from, until: trueTime(), node });
  }

  await harm.over();
  const counts = { seconds: seconds(), networkFaults: network.faults, crashes: clients.crashes };
  await Promise.all([observer?.stop(), clients.close()]);
  stopReporting();
  if (!hasFault || plan.spoilsBooks)
    facts.push(...(await closingFacts(nodeAt(SINGLE).engine, facts, queues.transfers.unanswered)));
  const leftovers = hasFault ? [] : await findLeftovers(engines);
  await Promise.all([...(bridges ?? []), ...nodes].map((server) => server.close()));
  return { ...history, ...counts, leftovers };
}
