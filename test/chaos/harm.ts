/** What is done to the processes and the databases, on top of the faults of single requests. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Clients } from "./clients.js";
import { type Excuse, trueTime } from "./history.js";
import { LATEST_COPY_MS, type Network } from "./network.js";
import { QUORUM, SINGLE, TTL_MS } from "./order.js";

/** Dealt in a random order, again and again. The first deck is small, so that even a short round meets each. */
const FIRST_DECK = { pauses: 2, kills: 1, outages: 1, overloads: 1, "member outages": 1 };
const DECK = { pauses: 24, kills: 2, outages: 1, overloads: 1, "member outages": 3 };
type Kind = keyof typeof DECK;

/** Longer than a lock may idle. */
const MEMBER_OUTAGE_MS = 7000;

const cardsOf = (deck: typeof DECK): Kind[] =>
  Object.entries(deck).flatMap(([kind, count]) => Array<Kind>(count).fill(kind as Kind));

export class Harm {
  readonly done: Record<Kind, number> = {
    pauses: 0,
    kills: 0,
    outages: 0,
    overloads: 0,
    "member outages": 0,
  };
  readonly #random: () => number;
  readonly #harms: Record<Kind, () => unknown>;
  #memberIsBack = Promise.resolve();
  #left = cardsOf(FIRST_DECK);

  constructor(random: () => number, clients: Clients, network: Network, excuse: (excuse: Excuse) => void) {
    this.#random = random;
    this.#harms = {
      pauses: () => clients.pause(random(), TTL_MS * (1 + random())),
      kills() {
        excuse({ type: "excuse", restarts: true, from: trueTime(), until: trueTime() + LATEST_COPY_MS });
        clients.kill(random());
      },
      outages: () => network.outage([SINGLE, ...QUORUM.filter(() => random() < 0.5)], 1000 + 2000 * random()),
      // The other harms go on meanwhile. The first database is the waiters' gate, so it is chosen most.
      "member outages": async () => {
        await this.#memberIsBack;
        const node = QUORUM[Math.floor(random() ** 2 * QUORUM.length)] as number;
        this.#memberIsBack = network.memberOutage(node, MEMBER_OUTAGE_MS);
      },
      overloads() {
        clients.crowd();
        return network.congestion([SINGLE, ...QUORUM], 1000);
      },
    };
  }

  get hasDoneEach(): boolean {
    return Object.values(this.done).every((count) => count > 0);
  }

  over(): Promise<void> {
    return this.#memberIsBack;
  }

  async next(): Promise<void> {
    if (this.#left.length === 0) this.#left = cardsOf(DECK);
    const [kind] = this.#left.splice(Math.floor(this.#random() * this.#left.length), 1) as [Kind];
    await this.#harms[kind]();
    this.done[kind]++;
    await sleep((this.hasDoneEach ? 2000 : 1000) * this.#random());
  }
}
