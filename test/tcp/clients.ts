import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Cluster, Redis } from "ioredis";
import { createClient, createCluster } from "redis";
import { onTestFinished } from "vitest";
import { startRedisNode } from "../../tooling/redis-node.js";

export const LIBRARIES = ["ioredis", "node-redis"];

const ignore = () => {};

/** Keeps a client for the current test. An `ioredis` client connects by itself. */
export async function opened(client) {
  client.on("error", ignore);
  onTestFinished(() => void Promise.resolve(client.disconnect()).catch(ignore));
  return "status" in client ? client : client.connect();
}

export const clientOf = (library, url, options = {}) =>
  opened(library === "ioredis" ? new Redis(url, options) : createClient({ url, ...options }));

export const clusterClientOf = (library, { masters }, options = {}) =>
  opened(
    library === "ioredis"
      ? new Cluster(
          masters.map(({ address }) => address),
          options,
        )
      : createCluster({ rootNodes: masters.map(({ url }) => ({ url })), ...options }),
  );

export async function startNode(...settings) {
  const node = await startRedisNode(settings);
  onTestFinished(node.close);
  return node;
}

/** A way to a server on which commands or replies can be held back, or the connections cut. */
export async function startRelay({ port }) {
  const pairs = [];
  let isRefusing = false;
  const server = createServer((near) => {
    if (isRefusing) return near.destroy();
    const far = connect(port, "127.0.0.1");
    pairs.push({ near, far });
    near.on("error", ignore).pipe(far).on("error", ignore).pipe(near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  function cut() {
    isRefusing = true;
    for (const { near, far } of pairs.splice(0)) for (const socket of [near, far]) socket.destroy();
  }
  onTestFinished(() => {
    cut();
    server.close();
  });
  return {
    url: `redis://127.0.0.1:${server.address().port}`,
    cut,
    holdCommands: () => pairs.forEach(({ near, far }) => void near.unpipe(far)),
    holdReplies: () => pairs.forEach(({ near, far }) => void far.unpipe(near)),
    heal() {
      isRefusing = false;
      for (const { near, far } of pairs) near.unpipe(far).pipe(far).unpipe(near).pipe(near);
    },
  };
}
