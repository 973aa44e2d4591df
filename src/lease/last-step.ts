import type { Client } from "../client/client.js";
import { LeaseLostError, type LossReason } from "../core/errors.js";
import { canClockStandStill, keepAlive, type WaitUntilFunction } from "../core/platform.js";
import type { CallOptions } from "../redis/database.js";
import { mayPass } from "../redis/failures.js";
import type { Hold } from "../store/hold.js";
import { retryInBackground } from "../util/backoff.js";
import { now } from "../util/time.js";
import type { Ending } from "./ending.js";

/** A script that ends a hold in place of a plain release. It gives the time held, or nothing for a repeat. */
export type Completion = (options: CallOptions) => Promise<number | undefined>;

/** A lease as it stood when its work ended. */
interface Stopped {
  client: Client;
  hold: Hold;
  loss: LossReason | undefined;
  /** A local time. Infinite for a lease that another process keeps. */
  goodUntil: number;
  waitUntil: WaitUntilFunction | undefined;
}

type Listener = (ending: Ending, heldByRedisMs: number | undefined) => void;

const isWorthRetrying = ({ answer }: Ending): boolean => answer.is === "missing" && mayPass(answer.error);

/** The request that ends a hold. If Redis does not answer, it goes on trying in the background. */
export class LastStep {
  /** The try that a caller is waiting for. */
  underWay: Promise<Ending> | undefined;
  readonly #lease: Stopped;
  readonly #send: Completion;
  readonly #onEnding: Listener;
  readonly #facts: Omit<Ending, "answer">;
  #answered: Ending | undefined;
  #isRetrying = false;

  /** `onEnding` hears of each try that gets no answer, and of the first that does. */
  constructor(lease: Stopped, completion: Completion | undefined, onEnding: Listener) {
    this.#lease = lease;
    this.#send = completion ?? ((options) => lease.client.store.release(lease.hold, options));
    this.#onEnding = onEnding;
    this.#facts = { lostBefore: lease.loss, isCompletion: Boolean(completion) };
    if (!canClockStandStill()) this.#judgeByClock();
  }

  get isAnswered(): boolean {
    return this.#answered !== undefined;
  }

  /** Tries now, unless it is doing so or has its answer. It never rejects. */
  async take(): Promise<Ending> {
    if (this.#answered) return this.#answered;
    this.underWay ??= this.#tryThenRetry().finally(() => {
      this.underWay = undefined;
    });
    return this.underWay;
  }

  async #tryThenRetry(): Promise<Ending> {
    const { client, goodUntil, waitUntil } = this.#lease;
    const { lostBefore, isCompletion } = this.#facts;
    const requests = { spent: 0, perTry: client.store.requestsPerStep };
    const onFailure = (): void => {
      requests.spent++;
      // A clock that can stand still is right again only after some I/O, such as this failed try.
      this.#judgeByClock();
    };
    // Freeing a lost lease is a courtesy, and not worth keeping the caller from its error.
    const isCourtesy = lostBefore && !isCompletion;
    const ending = await this.#try({ onFailure, ...(isCourtesy && { timeouts: 1 }) });
    if (isCourtesy || this.#isRetrying || !isWorthRetrying(ending)) return ending;

    this.#isRetrying = true;
    const retry = async (): Promise<boolean> =>
      !this.#answered && isWorthRetrying(await this.#try({ tries: 1, isQuiet: true }));
    // A result is worth storing even after its claim has run out.
    keepAlive(retryInBackground(retry, requests, isCompletion ? Infinity : goodUntil - now()), waitUntil);
    return ending;
  }

  async #try(options: CallOptions): Promise<Ending> {
    let heldMs: number | undefined;
    let answer: Ending["answer"] = { is: "ended" };
    try {
      heldMs = await this.#send(options);
    } catch (error) {
      answer =
        error instanceof LeaseLostError
          ? { is: "lost", reason: error.reason, isOverdue: now() >= this.#lease.goodUntil }
          : { is: "missing", error };
    }
    if (this.#answered) return this.#answered;
    const ending = { ...this.#facts, answer };
    if (answer.is !== "missing") this.#answered = ending;
    this.#onEnding(ending, heldMs);
    return ending;
  }

  #judgeByClock(): void {
    this.#facts.wasGood ??= !this.#facts.lostBefore && now() < this.#lease.goodUntil;
  }
}
