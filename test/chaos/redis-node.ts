/** One database: real Redis behind the faulty network, able to fail over to a replica that has fallen behind. */
import { setTimeout as sleep } from "node:timers/promises";
import type { AnyRedisClient } from "../../src/redis/connection.js";
import { acceptingKeyLockingFlag, type Engine } from "../../src/testing/engine.js";
import { freePort } from "../../tooling/free-port.js";
import { type RunningEngine, startRedisServer } from "../../tooling/redis-server.js";

export interface RedisNode {
  engine: Engine;
  /** Past the network, as `engine` is. */
  client: AnyRedisClient;
  isCluster?: boolean;
  servers: { port: number; engine: Engine }[];
  /** Loses the writes of the last `lagMs`. */
  failOver?(lagMs: number): Promise<void>;
  close(): Promise<void>;
}

/** Replication needs TCP. */
async function startOnLoopback(): Promise<RunningEngine & { port: string }> {
  const port = String(await freePort());
  return {
    port,
    ...(await startRedisServer(["--bind", "127.0.0.1", "--port", port, "--repl-diskless-sync-delay", "0"])),
  };
}

async function untilInSync(replica: Engine): Promise<void> {
  for (let tries = 0; tries < 500; tries++) {
    if (String(await replica(["INFO", "replication"])).includes("master_link_status:up")) return;
    await sleep(20);
  }
  throw new Error("The replica did not catch up.");
}

export async function startRedisNode(): Promise<RedisNode> {
  let primary = await startOnLoopback();
  const engine = acceptingKeyLockingFlag((command) => primary.engine(command));
  return {
    engine,
    client: { exec: engine },
    servers: [{ port: Number(primary.port), engine }],
    async failOver(lagMs) {
      const replica = await startOnLoopback();
      await replica.engine(["REPLICAOF", "127.0.0.1", primary.port]);
      await untilInSync(replica.engine);
      await replica.engine(["REPLICAOF", "NO", "ONE"]);
      await sleep(lagMs);
      const failed = primary;
      primary = replica;
      await failed.close();
    },
    close: async () => primary.close(),
  };
}
