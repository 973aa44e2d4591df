/** Watches the records in Redis, past the network, for the times in which a lock stood free. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Engine } from "../../src/testing/engine.js";
import { type Excuse, type Span, trueTime } from "./history.js";
import { lockOf, NAMES } from "./order.js";

export interface FreeSpan extends Span {
  lock: string;
}

const EVERY_MS = 200;
const SLOW_MS = 50;

/** For each record: its last token, or "held" while a holder has not expired, and how many wait. */
const LOOK = `
local time, seen = redis.call("TIME"), {}
for index, key in ipairs(KEYS) do
  local stored = redis.call("GET", key) or "v1 0 0 \\n\\n\\n"
  local state, holders, receipts_at = stored:match("^v1 (%d+) [^\\n]*\\n([^\\n]*)\\n()")
  for expiry in holders:gmatch("(%d+) [#!]") do
    if tonumber(expiry) > time[1] * 1000 + time[2] / 1000 then state = "held" end
  end
  seen[index] = { state, (#stored - stored:find("\\n", receipts_at, true)) / 83 }
end
return seen`;

const WATCHED = Object.values(NAMES).flat();

export class Observer {
  /** Every grant raises the token, so a lock that is twice seen free under one token was free in between. */
  readonly freeSpans: FreeSpan[] = [];
  readonly mostWaiters = new Map<string, number>();
  readonly #latest = new Map<string, { state: string; span: FreeSpan }>();
  readonly #watching: Promise<void>;
  #isStopped = false;

  constructor(engine: Engine, excuse: (excuse: Excuse) => void) {
    this.#watching = this.#watch(engine, excuse);
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    return this.#watching;
  }

  async #watch(engine: Engine, excuse: (excuse: Excuse) => void): Promise<void> {
    const keys = WATCHED.map((name) => `edgelock:lock:{${name}}`);
    while (!this.#isStopped) {
      const from = trueTime();
      const seen = (await engine(["EVAL", LOOK, String(keys.length), ...keys])) as [string, number][];
      const until = trueTime();
      // Redis itself was starved, perhaps since the last look.
      if (until - from > SLOW_MS) excuse({ type: "excuse", from: from - EVERY_MS, until });
      const states = new Map<string, string>();
      for (const [index, [state, waiters]] of seen.entries()) {
        const lock = lockOf(WATCHED[index] as string);
        states.set(lock, `${states.get(lock) ?? ""} ${state}`);
        this.mostWaiters.set(lock, Math.max(waiters, this.mostWaiters.get(lock) ?? 0));
      }
      for (const [lock, state] of states) this.#note(lock, state, { from, until });
      await sleep(EVERY_MS);
    }
  }

  #note(lock: string, state: string, look: Span): void {
    const latest = this.#latest.get(lock);
    if (latest?.state !== state || state.includes("held")) {
      this.#latest.set(lock, { state, span: { lock, from: look.until, until: look.until } });
      return;
    }
    if (latest.span.from === latest.span.until) this.freeSpans.push(latest.span);
    latest.span.until = look.from;
  }
}
