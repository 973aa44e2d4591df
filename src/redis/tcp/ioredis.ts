import type { IoRedisClient } from "../connection.js";
import type { Adapter } from "./adapter.js";

interface Single extends IoRedisClient {
  options: { keyPrefix?: string; host?: string; port?: number };
  stream?: { cork(): void; uncork(): void };
}

interface Cluster extends Single {
  /** For each slot, the address of its master and then those of its replicas. */
  slots: string[][];
  nodes(role: "master"): Single[];
  refreshSlotsCache(): void;
}

export function adaptIoRedis(given: IoRedisClient): Adapter {
  const client = given as Single | Cluster;
  const adapter: Adapter = {
    keyPrefix: client.options.keyPrefix,
    send([name, ...args]) {
      // Without this, each command of a load would take a system call of its own.
      const { stream } = client;
      stream?.cork();
      Promise.resolve().then(() => stream?.uncork());
      return client.call(name, args);
    },
  };
  if (!("slots" in client)) return adapter;
  const masters = (): string[] => [...new Set(client.slots.flatMap(([master]) => master ?? []))];
  adapter.cluster = {
    masters,
    async sendTo(master, [name, ...args]) {
      // The client connects by itself, and holds a command back until it knows the masters.
      if (client.status !== "ready") await client.call("PING", []);
      const address = masters()[master];
      const node = client
        .nodes("master")
        .find(({ options }) => `${options.host}:${options.port}` === address);
      if (!node) throw new Error(`There is no connection to the master at ${address}`);
      return node.call(name, args);
    },
    refresh: async () => client.refreshSlotsCache(),
  };
  return adapter;
}
