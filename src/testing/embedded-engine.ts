import { ignore } from "../util/time.js";
import type { Engine } from "./engine.js";
import { type Clock, loadEngine } from "./load-engine.js";

const COMMANDS_PER_SWEEP = 1000;

/** A Redis in this process, with real Lua 5.1. It needs no timer or I/O to answer. */
export async function embeddedEngine(clock?: Clock): Promise<{ engine: Engine; close(): void }> {
  const server = await loadEngine(clock).createInMemoryRedis();
  const client = server.connect();
  // This only stops its sweep of expired keys, an endless timer that fake timers would have to step through.
  server.close();
  // The first script reads Lua from disk, during which fake timers would run past a request's timeout.
  await client.command("EVAL", "return 0", "0");

  let commands = 0;
  return {
    async engine([name = "", ...args]) {
      // Counting the keys drops the expired ones that nobody has asked for since.
      if (++commands % COMMANDS_PER_SWEEP === 0) void client.command("DBSIZE").catch(ignore);
      return client.command(name, ...args);
    },
    close: () => client.close(),
  };
}
