/** The caller's half of `lua/include/stamp.lua`, by which a request that lands late changes nothing. */
import { RedisUnavailableError } from "../core/errors.js";
import type { Readers, Reply } from "../redis/reply.js";
import { onePer } from "../util/memo.js";
import { merged } from "../util/merged.js";

type Stamped = { stamp: number; insists: boolean };

const LATE = Symbol("late");
const ROUNDS_BEFORE_INSISTING = 3;
const MOST_ROUNDS = 5;

/** Rising times in microseconds: the local clock's, until Redis has corrected it. */
class Stamps {
  #skew = 0;
  #latest = 0;

  next(): number {
    this.#latest = Math.max(this.#latest + 1, Date.now() * 1000 + this.#skew);
    return this.#latest;
  }

  /** Sends a request, and again with a new stamp if Redis takes it for a late one. */
  async send<T>(
    request: (stamped: Stamped, readers: Readers<T | typeof LATE>) => Promise<T | typeof LATE>,
    readers: Readers<T>,
  ): Promise<T> {
    const orLate: Readers<T | typeof LATE> = merged(readers, {
      late: (reply: Reply): typeof LATE => {
        this.#latest = reply.integer();
        this.#skew = reply.integer() - Date.now() * 1000;
        return LATE;
      },
    });
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const answer = await request({ stamp: this.next(), insists: round >= ROUNDS_BEFORE_INSISTING }, orLate);
      if (answer !== LATE) return answer;
    }
    throw new RedisUnavailableError("Each request reached Redis too late to count.", "slow");
  }
}

/** The stamps of one client, by its store. */
export const stampsOf = onePer(() => new Stamps());
