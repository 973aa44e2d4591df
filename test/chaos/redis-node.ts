/** One database: real Redis behind the faulty network, able to fail over to a replica that has fallen behind. */
import { setTimeout as sleep } from "node:timers/promises";
import { startBridge } from "../../src/testing/bridge.js";
import { acceptingKeyLockingFlag, type Engine, withSmallStack } from "../../src/testing/engine.js";
import { freePort } from "../harness/free-port.js";
import { type RunningEngine, startRedisServer } from "../harness/redis-server.js";
import type { Address } from "./history.js";
import type { Network } from "./network.js";

export interface RedisNode {
  address: Address;
  /** Past the network. */
  engine: Engine;
  /** Loses the writes of the last `lagMs`. */
  failOver(lagMs: number): Promise<void>;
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

export async function startRedisNode(network: Network): Promise<RedisNode> {
  let primary = await startOnLoopback();
  const engine: Engine = (command) => primary.engine(command);
  const { close, ...address } = await startBridge(
    acceptingKeyLockingFlag(withSmallStack(engine)),
    (_, forward) => network.carry(forward),
  );
  return {
    address,
    engine,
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
    close: () => close().then(primary.close),
  };
}
