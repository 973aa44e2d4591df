/** What happens to requests on their way to Redis and back. */
import { setTimeout as sleep } from "node:timers/promises";
import type { RestResponse } from "../../src/testing/rest-protocol.js";
import { TTL_MS } from "./history.js";

type Forward = () => Promise<RestResponse>;

const CHANCE_OF_EACH = 0.005;
const UNAVAILABLE = { status: 503, body: "<html>Service Unavailable</html>" };
const drop = (): Promise<never> => Promise.reject(new Error("dropped"));

const FAULTS: ((forward: Forward, delayMs: number) => Promise<RestResponse>)[] = [
  drop,
  (forward) => forward().then(drop),
  async () => UNAVAILABLE,
  (forward) => forward().then(() => UNAVAILABLE),
  (forward) => forward().then(forward),
  (forward, delayMs) => sleep(delayMs).then(forward),
  async (forward, delayMs) => sleep(delayMs, await forward()),
  // A copy that lands long after its sender has moved on.
  (forward, delayMs) => {
    sleep(3 * delayMs).then(forward);
    return forward();
  },
];

export class Network {
  isFaulty = true;
  faults = 0;
  readonly #random: () => number;

  constructor(random: () => number) {
    this.#random = random;
  }

  carry(forward: Forward): Promise<RestResponse> {
    const fault = this.isFaulty && FAULTS[Math.floor(this.#random() / CHANCE_OF_EACH)];
    if (!fault) return forward();
    this.faults++;
    return fault(forward, 1.5 * TTL_MS * this.#random());
  }
}
