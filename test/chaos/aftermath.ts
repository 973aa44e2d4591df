/** What is looked at once the harm has stopped, past the network. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks, type Locks } from "../../src/index.js";
import { closeBooks, type Transfer } from "./bank.js";
import type { Fact } from "./history.js";
import { countMarket } from "./market.js";
import { LATEST_COPY_MS } from "./network.js";
import { NAMES, QUORUM_NAMES, TTL_MS } from "./order.js";
import type { RedisNode } from "./redis-node.js";
import { takeStock } from "./shop.js";

const KEYS_WITH_NO_EXPIRY = `
local found = {}
for _, key in ipairs(redis.call("KEYS", "*")) do
  if redis.call("PTTL", key) == -1 then found[#found + 1] = key .. " has no expiry" end
end
return found`;

export const locksOn = (nodes: RedisNode[]): Locks =>
  createLocks({ redis: nodes.map(({ client }) => client), wait: "1min", timeout: "20s" });

/** The balances and the stock, once the last stray request has landed. */
export async function closingFacts(
  single: RedisNode,
  facts: Fact[],
  unanswered: Transfer[],
): Promise<Fact[]> {
  await sleep(LATEST_COPY_MS + TTL_MS);
  const locks = locksOn([single]);
  const closing = await closeBooks(locks, unanswered);
  const keysOf = (...types: Fact["type"][]) =>
    new Set(facts.flatMap(({ type, key }) => (types.includes(type) ? key : [])));
  for (const key of keysOf("ordering")) closing.push(await takeStock(locks, key));
  for (const key of keysOf("bidding", "topping up")) closing.push(await countMarket(locks, key));
  return closing;
}

async function leftoversOn(nodes: RedisNode[], names: Record<string, string[]>): Promise<string[]> {
  const locks = locksOn(nodes);
  const leftovers: string[] = [];
  const take = (name: string) =>
    locks
      .withLock(name, () => {})
      .catch((error) => leftovers.push(`${name} cannot be taken: ${error.message}`));
  await Promise.all(Object.values(names).flat().map(take));
  for (const { engine } of nodes.flatMap(({ servers }) => servers))
    leftovers.push(...((await engine(["EVAL", KEYS_WITH_NO_EXPIRY, "0"])) as string[]));
  return leftovers;
}

export async function findLeftovers(nodes: RedisNode[]): Promise<string[]> {
  const found = [leftoversOn(nodes.slice(0, 1), NAMES), leftoversOn(nodes.slice(1), QUORUM_NAMES)];
  return (await Promise.all(found)).flat();
}
