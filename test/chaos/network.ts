/** What happens to requests on their way to Redis and back. It is outside the clients, so a late copy outlives them. */
import { setTimeout as sleep } from "node:timers/promises";
import { ignore } from "../../src/util/time.js";
import { type Excuse, trueTime } from "./history.js";
import { TIMEOUT_MS, TTL_MS } from "./order.js";

/** Delivers a request, or only the first `share` of its commands. */
export type Forward<T = unknown> = (share?: number) => Promise<T>;

const LONGEST_DELAY_MS = 1.5 * TTL_MS;
export const LATEST_COPY_MS = 3 * LONGEST_DELAY_MS;
const CHANCE_OF_FAULT = 0.04;
/** A fault on a socket holds up all of a process's later requests too. */
export const CHANCE_ON_A_SOCKET = 0.004;

const drop = (): Promise<never> => Promise.reject(new Error("fetch failed"));
/** The reply comes only after its caller has stopped listening. */
const silence = (): Promise<never> => sleep(LONGEST_DELAY_MS).then(drop);

const FAULTS: ((forward: Forward, delayMs: number, share: number) => Promise<unknown>)[] = [
  drop,
  (forward) => forward().then(drop),
  silence,
  (forward) => forward().then(silence),
  (forward, _, share) => forward(share).then(drop),
  // A proxy sends a request again that was cut off.
  (forward, _, share) => forward(share).then(() => forward()),
  (forward) => forward().then(() => forward()),
  (forward, delayMs) => sleep(delayMs).then(() => forward()),
  async (forward, delayMs) => sleep(delayMs, await forward()),
  // A copy that lands long after its sender has moved on.
  (forward, delayMs) => {
    sleep(3 * delayMs)
      .then(() => forward())
      .catch(ignore);
    return forward();
  },
];

/** What a request to one database meets for a while, in place of the usual faults. */
export type Condition = (forward: Forward) => Promise<unknown>;

export class Network {
  faults = 0;
  /** The one of the quorum's databases that is cut off while the others work. */
  memberDown: number | undefined;
  #whileMemberIsDown: Condition | undefined;
  readonly #random: () => number;
  readonly #excuse: (excuse: Excuse) => void;
  readonly #conditions = new Map<number, Condition>();

  constructor(random: () => number, excuse: (excuse: Excuse) => void) {
    this.#random = random;
    this.#excuse = excuse;
  }

  carry<T>(node: number, forward: Forward<T>, chance = CHANCE_OF_FAULT): Promise<T> {
    const condition = node === this.memberDown ? this.#whileMemberIsDown : this.#conditions.get(node);
    if (condition) return condition(forward) as Promise<T>;
    const fault = FAULTS[Math.floor((FAULTS.length * this.#random()) / chance)];
    if (!fault) return forward();
    this.faults++;
    return fault(forward, LONGEST_DELAY_MS * this.#random(), this.#random()) as Promise<T>;
  }

  outage(nodes: number[], ms: number): Promise<void> {
    const over = sleep(ms);
    return this.#impose(nodes, over, this.#cutOffUntil(over));
  }

  /** This excuses nothing: a quorum must go on without one of its databases. */
  async memberOutage(node: number, ms: number): Promise<void> {
    const over = sleep(ms);
    [this.memberDown, this.#whileMemberIsDown] = [node, this.#cutOffUntil(over)];
    await over;
    this.memberDown = undefined;
  }

  /** Every request is slow, and some too slow. */
  congestion(nodes: number[], ms: number): Promise<void> {
    return this.#impose(nodes, sleep(ms), (forward) =>
      sleep(1.2 * TIMEOUT_MS * this.#random()).then(() => forward()),
    );
  }

  /** Half of the requests are refused. The others hang, and all land when it is over. */
  #cutOffUntil(over: Promise<void>): Condition {
    return (forward) => (this.#random() < 0.5 ? drop() : over.then(() => forward()));
  }

  async #impose(nodes: number[], over: Promise<void>, condition: Condition): Promise<void> {
    const from = trueTime();
    for (const node of nodes) this.#conditions.set(node, condition);
    await over;
    for (const node of nodes) this.#conditions.delete(node);
    this.#excuse({ type: "excuse", restarts: true, from, until: trueTime() + LONGEST_DELAY_MS });
  }
}
