/** The caller's half of `lua/include/stamp.lua`, by which a request that lands late changes nothing. */
import type { Client } from "../client/client.js";
import { RedisUnavailableError } from "../core/errors.js";
import type { Readers } from "../redis/reply.js";

export type Stamped = { stamp: number; insists: boolean };

const LATE = Symbol("late");
const ROUNDS_BEFORE_INSISTING = 3;
const MOST_ROUNDS = 5;

const byStore = new WeakMap<Client["store"], Stamps>();

/** Rising times in microseconds: the local clock's, until Redis has corrected it. */
export class Stamps {
  #skew = 0;
  #latest = 0;

  static of({ store }: Client): Stamps {
    const stamps = byStore.get(store) ?? new Stamps();
    byStore.set(store, stamps);
    return stamps;
  }

  next(): number {
    this.#latest = Math.max(this.#latest + 1, Date.now() * 1000 + this.#skew);
    return this.#latest;
  }

  /** Sends a request, and again with a new stamp if Redis takes it for a late one. */
  async send<T>(
    request: (stamped: Stamped, readers: Readers<T | typeof LATE>) => Promise<T | typeof LATE>,
    readers: Readers<T>,
  ): Promise<T> {
    const orLate: Readers<T | typeof LATE> = {
      ...readers,
      late: (reply) => {
        this.#latest = reply.integer();
        this.#skew = reply.integer() - Date.now() * 1000;
        return LATE;
      },
    };
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const answer = await request({ stamp: this.next(), insists: round >= ROUNDS_BEFORE_INSISTING }, orLate);
      if (answer !== LATE) return answer;
    }
    throw new RedisUnavailableError("Each request reached Redis too late to count.", "slow");
  }
}
