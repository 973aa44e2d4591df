/** A process's real TCP clients. Each command waits until what was told before it has arrived, as on the pipe. */
import { createClient, createCluster } from "@redis/client";
import { Cluster, Redis } from "ioredis";
import type { TcpClient } from "../../src/redis/connection.js";
import { ignore } from "../../src/util/time.js";
import { ask } from "./channel.js";
import type { ClientOrder, Relays } from "./order.js";

type Addresses = Record<string, { host: string; port: number }>;

/** The libraries' own pauses grow to 2 s, which is in no proportion to the leases here. */
const reconnectMs = (): number => 20;

function afterFlush<Client extends object>(client: Client, method: string): Client {
  const send = Reflect.get(client, method) as (...args: unknown[]) => unknown;
  const flushed = (...args: unknown[]) => ask({ type: "flush" }).then(() => send.apply(client, args));
  return Object.assign(client, { [method]: flushed });
}

async function ioredis(natMap: Addresses): Promise<TcpClient> {
  const nodes = Object.values(natMap);
  const client =
    nodes.length > 1
      ? new Cluster(nodes, { natMap, clusterRetryStrategy: reconnectMs })
      : new Redis({ ...nodes[0], retryStrategy: reconnectMs });
  client.on("error", ignore);
  return afterFlush(client, "call");
}

async function nodeRedis(nodeAddressMap: Addresses): Promise<TcpClient> {
  const socket = { reconnectStrategy: reconnectMs };
  const rootNodes = Object.values(nodeAddressMap).map((address) => ({ socket: { ...address, ...socket } }));
  for (;;) {
    const client =
      rootNodes.length > 1
        ? createCluster({ rootNodes, nodeAddressMap, defaults: { socket } })
        : createClient(rootNodes[0]);
    client.on("error", ignore);
    // A cluster's first connection can meet a fault too, and is not tried again by the library.
    if (await client.connect().catch(ignore)) return afterFlush(client, "sendCommand");
  }
}

export function connectOverTcp(databases: Relays[], library: ClientOrder["library"]): Promise<TcpClient[]> {
  const addressesOf = (relays: Relays): Addresses =>
    Object.fromEntries(relays.map(({ to, port }) => [`127.0.0.1:${to}`, { host: "127.0.0.1", port }]));
  return Promise.all(databases.map(addressesOf).map(library === "ioredis" ? ioredis : nodeRedis));
}
