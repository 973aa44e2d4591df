/** Watches the records in Redis, past the network, for the times in which nobody was seen to hold a lock. */
import { setTimeout as sleep } from "node:timers/promises";
import { Keys } from "../../src/redis/keys.js";
import { groupBy } from "./checker.js";
import { type Excuse, type Span, trueTime } from "./history.js";
import type { Network } from "./network.js";
import { isOnQuorum, lockOf, NAMES, QUORUM, QUORUM_NAMES, SINGLE, spaceOf, TTL_MS } from "./order.js";
import type { RedisNode } from "./redis-node.js";

export interface FreeSpan extends Span {
  lock: string;
}

/** `ids` are those of a holder that has not expired, or empty. */
type Sight = [ids: string, leftMs: number, waiters: number];

const EVERY_MS = 200;
const SLOW_MS = 50;
const WATCHED_PAST_A_WAIT_MS = 2000;

const LOOK = `
local time, seen = redis.call("TIME"), {}
for index, key in ipairs(KEYS) do
  local stored = redis.call("GET", key) or "v1 0 0 \\n\\n\\n"
  local holders, receipts_at = stored:match("^v1 [^\\n]*\\n([^\\n]*)\\n()")
  seen[index] = { "", 0, (#stored - stored:find("\\n", receipts_at, true)) / 83 }
  for expiry, ids in holders:gmatch("(%d+) ([#!]%x+)") do
    local left = expiry - time[1] * 1000 - time[2] / 1000
    if left > 0 then seen[index][1], seen[index][2] = ids, left end
  end
end
return seen`;

const NAMES_OF = new Map(
  groupBy([...Object.values(NAMES), ...Object.values(QUORUM_NAMES)].flat(), (name) => [lockOf(name)]),
);
const namesOf = (lock: string): string[] => NAMES_OF.get(lock) ?? [lock];

/** A vote that is split between brief holds is no holder. A ticket's leftover does take its database away. */
function isQuorumTaken(sights: Sight[], memberDown: number | undefined): boolean {
  const hasMajority = groupBy(sights, ([ids]) => (ids ? [ids] : [])).some(([, votes]) => votes.length >= 2);
  const away = sights.filter(([, leftMs], index) => leftMs > TTL_MS || QUORUM[index] === memberDown);
  return hasMajority || away.length >= 2;
}

export class Observer {
  readonly freeSpans: FreeSpan[] = [];
  readonly mostWaiters = new Map<string, number>();
  readonly #nodes: RedisNode[];
  readonly #network: Network;
  readonly #watchedUntil = new Map([...NAMES_OF.keys()].map((lock) => [lock, Infinity]));
  readonly #latest = new Map<string, FreeSpan>();
  readonly #watching: Promise<void>;
  #isStopped = false;

  constructor(nodes: RedisNode[], network: Network, excuse: (excuse: Excuse) => void) {
    this.#nodes = nodes;
    this.#network = network;
    this.#watching = this.#watch(excuse);
  }

  /** Guards' keys and the rare names are too many to watch unless somebody waits. */
  noteWait(lock: string): void {
    if (!NAMES_OF.has(lock)) this.#watchedUntil.set(lock, trueTime() + WATCHED_PAST_A_WAIT_MS);
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    return this.#watching;
  }

  async #watch(excuse: (excuse: Excuse) => void): Promise<void> {
    while (!this.#isStopped) {
      const [from, locks] = [trueTime(), [...this.#watchedUntil.keys()]];
      const names = locks.flatMap(namesOf);
      const nodes = await Promise.all([SINGLE, ...QUORUM].map((node) => this.#look(node, names)));
      const until = trueTime();
      // Redis itself was starved, perhaps since the last look.
      if (until - from > SLOW_MS) excuse({ type: "excuse", from: from - EVERY_MS, until });
      for (const lock of locks) {
        const sights = namesOf(lock).flatMap((name) => nodes.map((seen) => seen.get(name)));
        this.#note(
          lock,
          sights.filter((sight) => sight !== undefined),
          { from, until },
        );
      }
      await sleep(EVERY_MS);
    }
  }

  async #look(node: number, all: string[]): Promise<Map<string, Sight>> {
    const names = all.filter((name) => isOnQuorum(name) === (node !== SINGLE));
    const { engine, isCluster = false } = this.#nodes[node] as RedisNode;
    const keyOf = (name: string): string => new Keys("edgelock", isCluster).of(spaceOf(name), name);
    const sights = new Map<string, Sight>();
    async function lookAt([, some]: [string, string[]]): Promise<void> {
      const seen = (await engine(["EVAL", LOOK, String(some.length), ...some.map(keyOf)])) as Sight[];
      for (const [index, name] of some.entries()) sights.set(name, seen[index] as Sight);
    }
    // A cluster runs no script on several keys of a slot that is moving.
    await Promise.all(groupBy(names, (name) => [isCluster ? name : ""]).map(lookAt));
    return sights;
  }

  #note(lock: string, sights: Sight[], look: Span): void {
    const waiters = sights.map(([, , count]) => count);
    this.mostWaiters.set(lock, Math.max(...waiters, this.mostWaiters.get(lock) ?? 0));
    const isTaken = isOnQuorum(lock)
      ? isQuorumTaken(sights, this.#network.memberDown)
      : sights.some(([ids]) => ids);
    const isForgotten = (this.#watchedUntil.get(lock) as number) < look.from;
    const span = this.#latest.get(lock);
    if (isForgotten) this.#watchedUntil.delete(lock);
    if (isTaken || isForgotten) {
      this.#latest.delete(lock);
    } else if (span) {
      if (span.from === span.until) this.freeSpans.push(span);
      span.until = look.from;
    } else {
      this.#latest.set(lock, { lock, from: look.until, until: look.until });
    }
  }
}
