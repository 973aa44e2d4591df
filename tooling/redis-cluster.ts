/** A Redis Cluster on loopback: three masters, each with a replica unless told otherwise. */
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./free-port.js";
import { type RedisNode, startRedisNode } from "./redis-node.js";

const SLOTS = 16_384;
const MASTERS = 3;

export interface RedisCluster {
  /** As they were at the start. The replica of each master has the same index. */
  masters: RedisNode[];
  replicas: RedisNode[];
  slotOf(key: string): Promise<number>;
  /** Marks a slot as moving. Gives the function that moves its keys and ends the move. */
  beginMove(slot: number, from: RedisNode, to: RedisNode): Promise<() => Promise<void>>;
  /** Resolves once each of these nodes serves calls, and agrees with the others on the masters. */
  untilSettled(nodes: RedisNode[]): Promise<void>;
  close(): Promise<void>;
}

export async function untilTrue(what: string, isTrue: () => Promise<boolean>): Promise<void> {
  for (let tries = 0; tries < 1200; tries++) {
    if (await isTrue()) return;
    await sleep(50);
  }
  throw new Error(`Gave up waiting until ${what}.`);
}

const idOf = async (node: RedisNode): Promise<string> => String(await node.command("CLUSTER", "MYID"));

const says = async (node: RedisNode, command: string, text: string): Promise<boolean> =>
  String(await node.command(...command.split(" "))).includes(text);

async function untilSettled(nodes: RedisNode[]): Promise<void> {
  async function viewOf(node: RedisNode): Promise<string> {
    const ranges = (await node.command("CLUSTER", "SLOTS")) as [number, number, [string, number]][];
    const isUp = await says(node, "CLUSTER INFO", "cluster_state:ok");
    return isUp ? ranges.map(([first, last, [, port]]) => `${first}-${last}:${port}`).join() : "";
  }
  await untilTrue("the cluster settles", async () => {
    const views = new Set(await Promise.all(nodes.map(viewOf)));
    return views.size === 1 && !views.has("");
  });
}

async function follow(replica: RedisNode, master: RedisNode, voters: RedisNode[]): Promise<void> {
  const masterId = await idOf(master);
  await replica.command("CLUSTER", "REPLICATE", masterId);
  await untilTrue("a replica has synced", () => says(replica, "INFO replication", "master_link_status:up"));
  // A master votes only for a node that it knows to be a replica.
  for (const voter of voters) {
    await untilTrue("a replica is known", () => says(voter, "CLUSTER NODES", `slave ${masterId}`));
  }
}

export async function startRedisCluster({
  hasReplicas = true,
  nodeTimeoutMs = 1500,
} = {}): Promise<RedisCluster> {
  const nodes: RedisNode[] = [];
  const close = async (): Promise<void> => void (await Promise.all(nodes.map((node) => node.close())));
  try {
    while (nodes.length < (hasReplicas ? 2 : 1) * MASTERS) {
      const busPort = await freePort();
      const settings = {
        "cluster-enabled": "yes",
        "cluster-port": busPort,
        "cluster-node-timeout": nodeTimeoutMs,
        // Otherwise Redis itself stops every shard while one is down.
        "cluster-require-full-coverage": "no",
        "cluster-replica-validity-factor": 0,
        "repl-diskless-sync-delay": 0,
        // A replica that has received nothing does not stand for election.
        "repl-ping-replica-period": 1,
      };
      const node = await startRedisNode(
        Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]),
      );
      const index = nodes.push(node) - 1;
      await node.command("CLUSTER", "SET-CONFIG-EPOCH", index + 1);
      const edge = (at: number): number => Math.round((at * SLOTS) / MASTERS);
      if (index < MASTERS) await node.command("CLUSTER", "ADDSLOTSRANGE", edge(index), edge(index + 1) - 1);
      for (const other of nodes.slice(0, -1))
        await other.command("CLUSTER", "MEET", "127.0.0.1", node.port, busPort);
    }
    await untilSettled(nodes);
    const [masters, replicas] = [nodes.slice(0, MASTERS), nodes.slice(MASTERS)];
    await Promise.all(
      replicas.map((replica, index) => follow(replica, masters[index] as RedisNode, masters)),
    );
    const slotOf = async (key: string): Promise<number> =>
      Number(await nodes[0]?.command("CLUSTER", "KEYSLOT", key));
    return { masters, replicas, slotOf, beginMove, untilSettled, close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function beginMove(slot: number, from: RedisNode, to: RedisNode): Promise<() => Promise<void>> {
  const [fromId, toId] = [await idOf(from), await idOf(to)];
  await to.command("CLUSTER", "SETSLOT", slot, "IMPORTING", fromId);
  await from.command("CLUSTER", "SETSLOT", slot, "MIGRATING", toId);
  return async () => {
    for (;;) {
      // A few at a time, so that scripts meet a slot whose keys are on two masters.
      const keys = (await from.command("CLUSTER", "GETKEYSINSLOT", slot, 2)) as string[];
      if (keys.length === 0) break;
      await from.command("MIGRATE", "127.0.0.1", to.port, "", 0, 5000, "KEYS", ...keys);
    }
    for (const node of [to, from]) await node.command("CLUSTER", "SETSLOT", slot, "NODE", toId);
  };
}
