/** One round: start everything, do harm until there is enough history, heal, and look at what is left. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "../../src/redis/connection.js";
import type { Engine } from "../../src/testing/engine.js";
import { seededRandom } from "../../tooling/statistics.js";
import { reportAbsences } from "./absences.js";
import { closingFacts, findLeftovers, locksOn } from "./aftermath.js";
import { openAccounts, transferOf } from "./bank.js";
import { programFor } from "./bundle.js";
import { Clients } from "./clients.js";
import { startClusterNode } from "./cluster-node.js";
import { Deliveries } from "./deliveries.js";
import { Harm } from "./harm.js";
import {
  type Excuse,
  type Fact,
  type HoldRecord,
  type Span,
  TRANSFER_QUEUES,
  trueTime,
  type WaitRecord,
} from "./history.js";
import { Network } from "./network.js";
import { Observer } from "./observer.js";
import { type Plant, QUORUM, SINGLE, type Way } from "./order.js";
import { LUA_PLANTS } from "./planted.js";
import { findIdling, type Idling } from "./progress-checker.js";
import { type RedisNode, startRedisNode } from "./redis-node.js";
import { FencedStore } from "./store.js";
import { openWay } from "./ways.js";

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
  way?: Way;
  plant?: Plant;
  /** A planted fault that shows in the closing balances. */
  spoilsBooks?: boolean;
  ignoresTokens?: boolean;
}

export interface Outcome extends History {
  seconds: number;
  networkFaults: number;
  slotMoves: number;
  crashes: number;
  /** What was wrong once the harm had stopped. A round with a planted fault does not look. */
  leftovers: string[];
}

function withPlant(exec: Engine, plant: Plant | undefined): Engine {
  const client = (plant && LUA_PLANTS[plant]?.({ exec })) ?? { exec };
  return (command) => client.exec(command as Command);
}

export async function runRound(plan: Plan): Promise<Outcome> {
  const { seed, plant, failsOver, way = "pipe" } = plan;
  const hasFault = Boolean(plant || plan.ignoresTokens);
  const [holds, waits] = [new Map<string, HoldRecord>(), new Map<string, WaitRecord>()];
  const [facts, excuses]: [Fact[], Excuse[]] = [[], []];
  const excuse = (each: Excuse): void => void excuses.push(each);
  const cluster =
    way === "cluster" ? await startClusterNode(seededRandom(seed + 500_000), excuse) : undefined;
  const nodes = await Promise.all([cluster ?? startRedisNode(), ...QUORUM.map(() => startRedisNode())]);
  const nodeAt = (index: number): RedisNode => nodes[index] as RedisNode;
  const store = new FencedStore(!plan.ignoresTokens);
  const network = new Network(seededRandom(seed), excuse);
  await openAccounts(locksOn([nodeAt(SINGLE)]));
  const queues = {
    transfers: new Deliveries(seededRandom(seed + 200_000)),
    "hot transfers": new Deliveries(seededRandom(seed + 400_000)),
    webhooks: new Deliveries(seededRandom(seed + 300_000)),
  };
  const road = await openWay(
    way,
    network,
    nodes.map((node) => ({ ...node, engine: withPlant(node.engine, plant) })),
  );
  const observer = failsOver ? undefined : new Observer(nodes, network, excuse);
  const stopReporting = reportAbsences(excuse);
  const clients = new Clients(
    await programFor(plant),
    { seed, plant, failsOver, way, ...road.addresses },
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
        return road.sendByPipe(question.node, question.commands);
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
    await Promise.all([SINGLE, node].map((index) => nodeAt(index).failOver?.(50 + 250 * random())));
    history.failovers.push({ from, until: trueTime(), node });
  }

  await Promise.all([harm.over(), cluster?.stopMoving()]);
  const counts = {
    seconds: seconds(),
    networkFaults: network.faults,
    slotMoves: cluster?.moves ?? 0,
    crashes: clients.crashes,
  };
  await Promise.all([observer?.stop(), clients.close()]);
  stopReporting();
  const unanswered = TRANSFER_QUEUES.flatMap((queue) =>
    queues[queue].unanswered.map((id) => transferOf(queue, id)),
  );
  if (!hasFault || plan.spoilsBooks) facts.push(...(await closingFacts(nodeAt(SINGLE), facts, unanswered)));
  const leftovers = hasFault ? [] : await findLeftovers(nodes);
  await Promise.all([...road.servers, ...nodes].map((server) => server.close()));
  return { ...history, ...counts, leftovers };
}
