import type { Client } from "../client/client.js";
import { itemsPerRecord, spareRequests } from "../client/subrequests.js";
import { RedisUnavailableError } from "../core/errors.js";
import { type Account, currentAccount } from "../core/invocation.js";
import type { Database } from "../redis/database.js";
import { now } from "../util/time.js";

const CLAIMED_AT_ONCE = 100;
const UNHURRIED_MS = 1000;

export const outOfSubrequests = (): RedisUnavailableError =>
  new RedisUnavailableError(
    "This invocation has too few subrequests left to record the work.",
    "subrequests",
  );

/** How many keys `onceEach` claims ahead, and how long their records wait for a request that is going anyway. */
export class BatchPace {
  readonly #db: Database;
  readonly #subrequests: number;
  readonly #account: Account | undefined;
  readonly #recordsPerRequest: number;
  /** How many records are waiting, since when, and when they will have a request of their own. */
  #waiting = { count: 0, since: 0, dueAt: Infinity };
  #hasWorkLeft = true;

  constructor(client: Client, items: number) {
    this.#db = client.store.database("onceEach");
    this.#subrequests = client.subrequests();
    this.#account = currentAccount(this.#subrequests);
    this.#recordsPerRequest = itemsPerRecord(this.#subrequests, items);
  }

  /** 0 once the batch's own requests have left too few to record more keys. */
  get claimable(): number {
    const spare = Math.max(0, spareRequests(this.#subrequests, this.#account?.spent ?? 0));
    return Math.min(CLAIMED_AT_ONCE, this.#db.gathers && spare > 0 ? Infinity : Math.floor(spare / 2));
  }

  get isOverdue(): boolean {
    return now() >= this.#waiting.dueAt;
  }

  beginGroup(): void {
    this.#hasWorkLeft = true;
  }

  /** Once a group's work has all ended, its records wait for nothing. */
  endGroup(): void {
    this.#hasWorkLeft = false;
    this.#db.hurry();
  }

  patience(step: "poll" | "last"): ReturnType<NonNullable<Client["patience"]>> {
    if (!this.#hasWorkLeft || !this.#db.gathers) return { patienceMs: 0 };
    if (step === "poll") return { patienceMs: UNHURRIED_MS };
    const waiting = this.#waiting;
    if (waiting.count++ === 0) waiting.since = now();
    if (waiting.count >= this.#recordsPerRequest) waiting.dueAt = waiting.since + UNHURRIED_MS;
    const onSend = (): void => {
      if (this.#waiting === waiting) this.#waiting = { count: 0, since: 0, dueAt: Infinity };
    };
    return { patienceMs: waiting.dueAt - now(), onSend };
  }
}
