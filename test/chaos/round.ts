/** One round: start everything, do harm until there is enough history, heal, and look at what is left. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks } from "../../src/index.js";
import { seededRandom } from "../../tooling/statistics.js";
import { reportAbsences } from "./absences.js";
import { Clients } from "./clients.js";
import { Harm } from "./harm.js";
import { type Excuse, type Fact, type HoldRecord, type Span, trueTime, type WaitRecord } from "./history.js";
import { LATEST_COPY_MS, Network } from "./network.js";
import { Observer } from "./observer.js";
import { NAMES, type Plant, QUORUM, QUORUM_NAMES, SINGLE } from "./order.js";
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
  plant?: Plant;
  ignoresTokens?: boolean;
}

export interface Outcome extends History {
  seconds: number;
  networkFaults: number;
  crashes: number;
  /** What was wrong once the harm had stopped. A round with a planted fault does not look. */
  leftovers: string[];
}

const KEYS_WITH_NO_EXPIRY = `
local found = {}
for _, key in ipairs(redis.call("KEYS", "*")) do
  if redis.call("PTTL", key) == -1 then found[#found + 1] = key .. " has no expiry" end
end
return found`;

async function leftoversOn(nodes: RedisNode[], names: Record<string, string[]>): Promise<string[]> {
  const redis = nodes.map(({ engine }) => ({ exec: engine }));
  const locks = createLocks({ redis, wait: "1min", timeout: "20s" });
  const leftovers: string[] = [];
  for (const name of Object.values(names).flat()) {
    await locks
      .withLock(name, () => {})
      .catch((error) => leftovers.push(`${name} cannot be taken: ${error.message}`));
  }
  for (const { engine } of nodes)
    leftovers.push(...((await engine(["EVAL", KEYS_WITH_NO_EXPIRY, "0"])) as string[]));
  return leftovers;
}

async function leftoversAfterHealing(nodes: RedisNode[]): Promise<string[]> {
  await sleep(LATEST_COPY_MS);
  return [
    ...(await leftoversOn(nodes.slice(0, 1), NAMES)),
    ...(await leftoversOn(nodes.slice(1), QUORUM_NAMES)),
  ];
}

export async function runRound(plan: Plan): Promise<Outcome> {
  const { seed, plant } = plan;
  const nodes = await Promise.all([SINGLE, ...QUORUM].map(() => startRedisNode()));
  const nodeAt = (index: number): RedisNode => nodes[index] as RedisNode;
  const [holds, waits] = [new Map<string, HoldRecord>(), new Map<string, WaitRecord>()];
  const [facts, excuses]: [Fact[], Excuse[]] = [[], []];
  const excuse = (each: Excuse): void => void excuses.push(each);
  const store = new FencedStore(!plan.ignoresTokens);
  const network = new Network(seededRandom(seed), excuse);
  const observer = plan.failsOver ? undefined : new Observer(nodeAt(SINGLE).engine, excuse);
  const stopReporting = reportAbsences(excuse);
  const clients = new Clients(
    { seed, plant },
    {
      onReport(report) {
        if (report.type === "hold") holds.set(report.id, report);
        else if (report.type === "wait") waits.set(report.id, report);
        else if (report.type === "excuse") excuse(report);
        else facts.push(report);
      },
      async answer(question) {
        if (question.type === "store") return store.answer(question);
        const { node, command } = question;
        return network.carry(node, () => nodeAt(node).engine(command));
      },
    },
  );

  const random = seededRandom(seed + 100_000);
  const harm = new Harm(random, clients, network, excuse);
  const idling = (): Idling[] => (observer ? findIdling(observer, [...waits.values()], excuses) : []);
  const history: History = { holds, facts, store, harm, failovers: [], idling };
  const startedAt = trueTime();
  const seconds = (): number => (trueTime() - startedAt) / 1000;
  while (!plan.isEnough(history) && seconds() < plan.mostSeconds && clients.crashes === 0) {
    // Harm is an excuse for idling, and would only put off the catch of a stall.
    await (plant === "stall" ? sleep(250) : harm.next());
    if (!plan.failsOver) continue;
    const [from, node] = [trueTime(), QUORUM[Math.floor(random() * QUORUM.length)] as number];
    await Promise.all([SINGLE, node].map((index) => nodeAt(index).failOver(50 + 250 * random())));
    history.failovers.push({ from, until: trueTime(), node });
  }

  const counts = { seconds: seconds(), networkFaults: network.faults, crashes: clients.crashes };
  await Promise.all([observer?.stop(), clients.close()]);
  stopReporting();
  const leftovers = plant || plan.ignoresTokens ? [] : await leftoversAfterHealing(nodes);
  await Promise.all(nodes.map((node) => node.close()));
  return { ...history, ...counts, leftovers };
}
