import { backoffMs } from "../util/backoff.js";
import { now } from "../util/time.js";

/** The pauses start as if the outage had lasted this long, since a batch's requests are few. */
const HEAD_START_MS = 1000;

/** Whether a batch's requests are failing. Its items each retry, so only a pause that they share keeps those few. */
export class Outage {
  readonly #timeoutMs: number;
  /** A request that hangs counts from its usual timeout, though it may be given longer. */
  #from = Infinity;
  #retryAt = 0;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  get isOn(): boolean {
    return now() >= this.#from;
  }

  get pauseMs(): number {
    return this.isOn ? this.#retryAt - now() : 0;
  }

  async watch<T>(request: () => Promise<T>): Promise<T> {
    this.#backOff(now() + this.#timeoutMs);
    try {
      const answer = await request();
      this.#from = Infinity;
      return answer;
    } catch (error) {
      this.#backOff(now());
      throw error;
    }
  }

  #backOff(from: number): void {
    this.#from = Math.min(this.#from, from);
    this.#retryAt = now() + backoffMs(HEAD_START_MS + Math.max(0, now() - this.#from));
  }
}
