/** What is looked at once the harm has stopped, past the network. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks, type Locks } from "../../src/index.js";
import type { Engine } from "../../src/testing/engine.js";
import { closeBooks } from "./bank.js";
import type { Fact } from "./history.js";
import { LATEST_COPY_MS } from "./network.js";
import { NAMES, QUORUM_NAMES, TTL_MS } from "./order.js";
import { takeStock } from "./shop.js";

const KEYS_WITH_NO_EXPIRY = `
local found = {}
for _, key in ipairs(redis.call("KEYS", "*")) do
  if redis.call("PTTL", key) == -1 then found[#found + 1] = key .. " has no expiry" end
end
return found`;

export const locksOn = (engines: Engine[]): Locks =>
  createLocks({ redis: engines.map((exec) => ({ exec })), wait: "1min", timeout: "20s" });

/** The balances and the stock, once the last stray request has landed. */
export async function closingFacts(single: Engine, facts: Fact[], unanswered: number[]): Promise<Fact[]> {
  await sleep(LATEST_COPY_MS + TTL_MS);
  const locks = locksOn([single]);
  const closing = await closeBooks(locks, unanswered);
  for (const key of new Set(facts.flatMap(({ type, key }) => (type === "ordering" ? [key] : []))))
    closing.push(await takeStock(locks, key));
  return closing;
}

async function leftoversOn(engines: Engine[], names: Record<string, string[]>): Promise<string[]> {
  const locks = locksOn(engines);
  const leftovers: string[] = [];
  const take = (name: string) =>
    locks
      .withLock(name, () => {})
      .catch((error) => leftovers.push(`${name} cannot be taken: ${error.message}`));
  await Promise.all(Object.values(names).flat().map(take));
  for (const engine of engines)
    leftovers.push(...((await engine(["EVAL", KEYS_WITH_NO_EXPIRY, "0"])) as string[]));
  return leftovers;
}

export async function findLeftovers(engines: Engine[]): Promise<string[]> {
  const found = [leftoversOn(engines.slice(0, 1), NAMES), leftoversOn(engines.slice(1), QUORUM_NAMES)];
  return (await Promise.all(found)).flat();
}
