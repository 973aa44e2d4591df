import { InvalidArgumentError } from "../../core/errors.js";
import type { Command, NodeRedisClient } from "../connection.js";
import { toUnavailable } from "../failures.js";
import type { Adapter, ClusterAdapter } from "./adapter.js";

interface Single extends NodeRedisClient {
  _keyPrefix?: string;
  isReady?: boolean;
  on(event: symbol, listener: (error: unknown) => void): void;
  sendCommand(...args: unknown[]): Promise<unknown>;
}

interface Cluster extends Single {
  slots: { master: { address: string } }[];
  nodeClient(node: unknown): Single | Promise<Single>;
  _slots: { rediscover(startWith: Single): Promise<void> };
}

/** This undoes the user's own mapping of replies, as to buffers. */
const AS_TEXT = { typeMapping: {} };

function adaptCluster(client: Cluster): ClusterAdapter {
  const masters = (): { address: string }[] => [...new Set(client.slots.flatMap(({ master }) => master))];
  async function onceItAnswers(master: unknown): Promise<Single> {
    const node = await client.nodeClient(master);
    await node.sendCommand(["PING"]);
    return node;
  }
  return {
    masters: () => masters().map(({ address }) => address),
    sendTo: async (master, command) =>
      (await client.nodeClient(masters()[master])).sendCommand(command, AS_TEXT),
    // Left to choose, the client may ask the silent master, and then follows no redirection until that one answers.
    refresh: async () => client._slots.rediscover(await Promise.any(masters().map(onceItAnswers))),
  };
}

export function adaptNodeRedis(given: NodeRedisClient): Adapter {
  const client = given as Single | Cluster;
  let wasOpened = false;
  // The client tries a refused password for ever, and tells no command. Unlike "error", this event handles nothing.
  let loginFailure: unknown;
  client.on(Reflect.get(client.constructor, "errorMonitor"), (error) => {
    loginFailure = toUnavailable(error).reason === "auth" && error;
  });
  /** A cluster takes a key to route by. A cluster and a sentinel take whether a replica may answer. */
  function routeOf([, , , firstKey]: Command): unknown[] {
    if ("slots" in client) return [firstKey, false];
    return "getMasterNode" in client ? [false] : [];
  }
  return {
    keyPrefix: client._keyPrefix,
    async send(command) {
      if (loginFailure && client.isReady === false) throw loginFailure;
      wasOpened ||= client.isOpen;
      if (!wasOpened)
        throw new InvalidArgumentError("redis", "is not connected. Call its `connect()` first.");
      return client.sendCommand(...routeOf(command), command, AS_TEXT);
    },
    ...("slots" in client && { cluster: adaptCluster(client) }),
  };
}
