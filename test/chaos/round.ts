/** One round: start everything, do harm until there is enough history, heal, and look at what is left. */
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "@upstash/redis";
import { createLocks } from "../../src/index.js";
import { seededRandom } from "../harness/statistics.js";
import { Clients } from "./clients.js";
import { type HoldRecord, type IncrementRecord, NAMES, type OnceRecord, trueTime } from "./history.js";
import { Network } from "./network.js";
import { type RedisNode, startRedisNode } from "./redis-node.js";
import { FencedStore } from "./store.js";

export interface History {
  holds: Map<string, HoldRecord>;
  onceResults: OnceRecord[];
  increments: IncrementRecord[];
  store: FencedStore;
  /** When each failover ended, and which of the quorum's nodes it took along with the single database. */
  failovers: { startedAt: number; endedAt: number; node: number }[];
}

export interface Plan {
  seed: number;
  mostSeconds: number;
  isEnough(history: History): boolean;
  failsOver?: boolean;
  hasBrokenRelease?: boolean;
  ignoresTokens?: boolean;
}

export interface Outcome extends History {
  harm: string;
  /** What was wrong once the harm had stopped. */
  leftovers: string[];
}

async function leftoversOn(nodes: RedisNode[], names: string[]): Promise<string[]> {
  const locks = createLocks({ redis: nodes.map(({ address }) => new Redis(address)) });
  const leftovers: string[] = [];
  for (const name of names) {
    await locks
      .withLock(name, () => {})
      .catch((error) => leftovers.push(`${name} cannot be taken: ${error.message}`));
  }
  for (const { engine } of nodes) {
    for (const key of (await engine(["KEYS", "*"])) as string[]) {
      if ((await engine(["PTTL", key])) === -1) leftovers.push(`${key} has no expiry`);
    }
  }
  return leftovers;
}

export async function runRound(plan: Plan): Promise<Outcome> {
  const { seed, hasBrokenRelease = false } = plan;
  const network = new Network(seededRandom(seed));
  const single = await startRedisNode(network);
  const quorum = [
    await startRedisNode(network),
    await startRedisNode(network),
    await startRedisNode(network),
  ];
  const history: History = {
    holds: new Map(),
    onceResults: [],
    increments: [],
    store: new FencedStore(!plan.ignoresTokens),
    failovers: [],
  };
  const addresses = { single: single.address, quorum: quorum.map(({ address }) => address) };
  const clients = new Clients({ seed, hasBrokenRelease, ...addresses }, (message) => {
    if (message.type === "store") return history.store.answer(message);
    if (message.type === "hold") history.holds.set(message.id, message);
    else if (message.type === "increment") history.increments.push(message);
    else history.onceResults.push(message);
    return undefined;
  });

  const random = seededRandom(seed + 1);
  const endsAt = trueTime() + plan.mostSeconds * 1000;
  while (!plan.isEnough(history) && trueTime() < endsAt && clients.crashes === 0) {
    await sleep(1000 * random());
    await clients.harmOne(random);
    if (!plan.failsOver) continue;
    const [startedAt, node] = [trueTime(), Math.floor(random() * quorum.length)];
    await Promise.all([single, quorum[node]].map((each) => each?.failOver(50 + 250 * random())));
    history.failovers.push({ startedAt, endedAt: trueTime(), node });
  }

  await clients.close();
  network.isFaulty = false;
  // Copies that were held back land within this time, and what they take then lapses.
  await sleep(3000);
  const leftovers = [
    ...(clients.crashes > 0 ? ["a client crashed"] : []),
    ...(await leftoversOn([single], [...NAMES.mutex, ...NAMES.shared, ...NAMES.pool])),
    ...(await leftoversOn(quorum, NAMES.quorum)),
  ];
  await Promise.all([single, ...quorum].map((node) => node.close()));
  const harm = `${network.faults} network faults, ${clients.pauses} pauses, ${clients.kills} kills, ${history.failovers.length} failovers`;
  return { ...history, harm, leftovers };
}
