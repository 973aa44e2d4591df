/** What a test can do to its database. These are commands, so that they also reach it from inside workerd. */
import { forgetLines } from "../acquire/lines.js";
import type { Command, RedisClient } from "../redis/connection.js";
import { transportOf } from "../redis/transport.js";
import { type Duration, readDuration } from "../util/input.js";

export const RESET = "EDGELOCK.RESET";
export const ADVANCE = "EDGELOCK.ADVANCE";

/** Marks the bindings as ours, so that a test never takes the database in `.dev.vars` for its own. */
export const MARK = "EDGELOCK_EMBEDDED_REDIS";

export interface Controls {
  /** Drops all data, and puts the database's clock back. */
  reset(): Promise<void>;
  /** Moves the database's clock on, so that leases and records expire. The test's clock and timers stay as they are. */
  advance(by: Duration): Promise<void>;
}

export function controlsOf(redis: RedisClient): Controls {
  async function send(...command: Command): Promise<void> {
    await transportOf(redis).send([command], new AbortController());
    forgetLines();
  }
  return {
    reset: () => send(RESET),
    advance: async (by) => send(ADVANCE, String(readDuration("by", by, ["0ms", "3660d"]))),
  };
}
