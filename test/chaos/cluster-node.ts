/** One database that is a Redis Cluster, whose busiest slots move from master to master for as long as it runs. */
import { setTimeout as sleep } from "node:timers/promises";
import { Cluster } from "ioredis";
import { acceptingKeyLockingFlag } from "../../src/testing/engine.js";
import { startRedisCluster } from "../../tooling/redis-cluster.js";
import type { RedisNode as Master } from "../../tooling/redis-node.js";
import { type Excuse, trueTime } from "./history.js";
import {
  BANKS,
  CLUSTERS,
  GUARD_KEYS,
  keyOfTheMoment,
  marketOfTheMoment,
  NAMES,
  TIMEOUT_MS,
} from "./order.js";
import type { RedisNode } from "./redis-node.js";

export interface ClusterNode extends RedisNode {
  moves: number;
  stopMoving(): Promise<void>;
}

/** Each kind of name is as likely to be moved as any other. */
const busyNames = (): string[][] => [
  ...[NAMES.mutex, NAMES.shared, NAMES.pool, NAMES.renewed, GUARD_KEYS.flight, CLUSTERS.flat(), BANKS.flat()],
  [marketOfTheMoment(), keyOfTheMoment("shop", 2000), keyOfTheMoment("once", 50, 2)],
];

export async function startClusterNode(
  random: () => number,
  excuse: (excuse: Excuse) => void,
): Promise<ClusterNode> {
  // No master is to be taken for dead because the machine is slow.
  const cluster = await startRedisCluster({ hasReplicas: false, nodeTimeoutMs: 60_000 });
  const { masters } = cluster;
  const client = new Cluster(masters.map(({ port }) => ({ host: "127.0.0.1", port })));
  const oneOf = <T>(items: T[]): T => items[Math.floor(random() * items.length)] as T;
  const owners = new Map<number, Master>();
  let isMoving = true;

  async function move(name: string): Promise<void> {
    const [slot, from] = [await cluster.slotOf(name), trueTime()];
    const owner =
      owners.get(slot) ?? (masters.find(({ address }) => address === client.slots[slot]?.[0]) as Master);
    const heir = oneOf(masters.filter((master) => master !== owner));
    const finish = await cluster.beginMove(slot, owner, heir);
    await sleep(0.5 * TIMEOUT_MS * random()).then(finish);
    owners.set(slot, heir);
    node.moves++;
    // The calls on a moving slot wait, and after some timeouts they fail as in an outage.
    if (trueTime() - from > 2 * TIMEOUT_MS)
      excuse({ type: "excuse", restarts: true, from, until: trueTime() });
  }

  async function keepMoving(): Promise<void> {
    while (isMoving) {
      await move(oneOf(oneOf(busyNames())));
      // A master that has not heard of the last move would claim its next slot with too low an epoch, and lose it.
      await cluster.untilSettled(masters);
      await sleep(TIMEOUT_MS * random());
    }
  }

  await client.ping();
  const node: ClusterNode = {
    moves: 0,
    engine: acceptingKeyLockingFlag(([name = "", ...args]) => client.call(name, args)),
    client,
    isCluster: true,
    servers: masters.map(({ port, command }) => ({ port, engine: (fields) => command(...fields) })),
    stopMoving() {
      isMoving = false;
      return moving;
    },
    async close() {
      client.disconnect();
      await cluster.close();
    },
  };
  const moving = keepMoving();
  return node;
}
