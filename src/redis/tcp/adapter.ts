import type { Command } from "../connection.js";

/** What `ioredis` and `node-redis` each do in a way of their own. */
export interface Adapter {
  keyPrefix: string | undefined;
  /** On a cluster, sends a script to the master of its first key. */
  send(command: Command): Promise<unknown>;
  cluster?: ClusterAdapter;
}

export interface ClusterAdapter {
  /** The masters' addresses in the order of their slots, which a failover keeps. Empty until it has connected. */
  masters(): string[];
  sendTo(master: number, command: Command): Promise<unknown>;
  /** Has the client ask the cluster for its masters again. */
  refresh(): Promise<unknown>;
}
