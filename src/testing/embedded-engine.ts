import type { Engine } from "./engine.js";

/** A Redis in this process, with real Lua 5.1. Its clock is `Date.now`. */
export async function embeddedEngine(): Promise<{ engine: Engine; close(): void }> {
  const { createInMemoryClient } = await import("js-redis-server").catch((cause) => {
    throw new Error("edgelock/testing needs its engine: npm install --save-dev js-redis-server", { cause });
  });
  const client = await createInMemoryClient();
  return { engine: ([name = "", ...args]) => client.command(name, ...args), close: () => client.close() };
}
