import { trueTime } from "./history.js";
import { TTL_MS } from "./order.js";

const CHANCE_OF_DUPLICATE = 0.3;
const RECENT = 4;

/** A queue of numbered jobs, as a webhook's sender keeps. It outlives the callers, and delivers at least once. */
export class Deliveries {
  readonly #random: () => number;
  /** When each is to be delivered again, the soonest first. */
  readonly #dueAt = new Map<number, number>();
  #last = 0;

  constructor(random: () => number) {
    this.#random = random;
  }

  get unanswered(): number[] {
    return [...this.#dueAt.keys()];
  }

  next(): number {
    const [overdue] = this.#dueAt;
    if (overdue && overdue[1] <= trueTime()) return this.#send(overdue[0]);
    const isDuplicate = this.#last >= RECENT && this.#random() < CHANCE_OF_DUPLICATE;
    return isDuplicate ? this.#last - Math.floor(RECENT * this.#random()) : this.#send(++this.#last);
  }

  answered(id: number): void {
    this.#dueAt.delete(id);
  }

  #send(id: number): number {
    this.#dueAt.delete(id);
    this.#dueAt.set(id, trueTime() + TTL_MS);
    return id;
  }
}
