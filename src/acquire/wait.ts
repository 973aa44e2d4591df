import type { Client } from "../client/client.js";
import { affordableSleepMs, leftForWait } from "../client/subrequests.js";
import { currentAccount } from "../core/invocation.js";
import { isOutage } from "../redis/failures.js";
import { type Pause, type Poll, pollDelayMs } from "../util/poll.js";
import { now, within } from "../util/time.js";
import { Nap } from "./nap.js";
import type { LockRequest } from "./options.js";

/** The loop of a caller that polls Redis until its turn comes or its `wait` ends. */
export class Wait {
  readonly #client: Client;
  readonly #waitMs: number;
  readonly #signal: AbortSignal | undefined;
  readonly #startedAt = now();
  #sleptUntilMs = 0;
  #failingSinceMs: number | undefined;
  #nap: Nap | undefined;
  /** How many requests this wait has sent to Redis. */
  requests = 0;

  constructor(client: Client, { waitMs, signal }: Pick<LockRequest, "waitMs" | "signal">) {
    this.#client = client;
    this.#waitMs = waitMs;
    this.#signal = signal;
  }

  /** The time waited is at least the time slept, so that the wait ends on time even where the clock stands still. */
  get waitedMs(): number {
    return Math.max(this.#sleptUntilMs, now() - this.#startedAt);
  }

  /** Whether its last poll could not reach Redis. */
  get isFailing(): boolean {
    return this.#failingSinceMs !== undefined;
  }

  /** Spends the wait, or as much of it as `turn` takes, without polling. */
  async behind<T>(turn: Promise<T>): Promise<T | undefined> {
    const timeUp = (): undefined => {
      this.#sleptUntilMs = this.#waitMs;
    };
    return within<T | undefined>(turn, this.#waitMs - this.waitedMs, timeUp, this.#signal);
  }

  /** Polls until `ask` gives a value or throws. It must do one or the other when the poll `isLast`. */
  async until<T>(ask: (poll: Poll) => Promise<{ value: T } | Pause>): Promise<T> {
    const [waitMs, signal] = [this.#waitMs, this.#signal];
    const onSend = (): void => void this.requests++;
    const perPoll = this.#client.store.requestsPerStep;
    const subrequests = this.#client.subrequests();
    const invocation = subrequests < Infinity ? currentAccount(subrequests)?.invocation : undefined;
    for (;;) {
      const { waitedMs, requests: spent } = this;
      const times = { waitedMs, leftMs: Math.max(0, waitMs - waitedMs) };
      const left = leftForWait(subrequests, invocation?.spent ?? 0, spent);
      const leastSleepMs = affordableSleepMs(left, { spent, perPoll }, times);
      this.#nap = new Nap();
      const answer = await ask({
        waitMs,
        waitedMs,
        leastSleepMs,
        isLast: waitedMs >= waitMs,
        signal,
        onSend,
      });
      if ("value" in answer) return answer.value;

      const sleepsFrom = this.waitedMs;
      const sleepMs = Math.max(answer.from + answer.delayMs - now(), leastSleepMs);
      const wakesAtMs = Math.min(waitMs, sleepsFrom + sleepMs);
      if (wakesAtMs <= sleepsFrom) continue;
      if (await this.#nap.take(wakesAtMs - sleepsFrom, leastSleepMs / 2, invocation, signal))
        this.#sleptUntilMs = wakesAtMs;
    }
  }

  /** Polls as `until` does, but a poll that cannot reach Redis is made again for as long as the wait lasts. */
  throughOutages<T>(ask: (poll: Poll) => Promise<{ value: T } | Pause>): Promise<T> {
    return this.until(async (poll) => {
      try {
        const answer = await ask(poll);
        this.answered();
        return answer;
      } catch (error) {
        return this.pauseAfter(error);
      }
    });
  }

  /** Makes the next poll come at once. */
  wake(): void {
    this.#nap?.cutShort();
  }

  answered(): void {
    this.#failingSinceMs = undefined;
  }

  /** Gives the pause after a failed poll. It throws if the error is no outage, or `outageMs` or the wait is over. */
  pauseAfter(error: unknown, outageMs = Infinity): Pause {
    this.#failingSinceMs ??= this.waitedMs;
    const failingMs = this.waitedMs - this.#failingSinceMs;
    if (!isOutage(error) || failingMs >= outageMs || this.waitedMs >= this.#waitMs) throw error;
    const waitedMs = 100 + failingMs;
    return { delayMs: pollDelayMs({ waitMs: this.#waitMs, waitedMs }), from: now() };
  }
}
