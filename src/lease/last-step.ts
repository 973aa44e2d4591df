import type { Client } from "../client/client.js";
import { LeaseLostError, type LossReason } from "../core/errors.js";
import { hasFewConnections, isIsolated, keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { mayPass } from "../redis/failures.js";
import type { Step } from "../redis/step.js";
import type { Hold } from "../store/hold.js";
import { BACKGROUND_MS, type Retry, retryInBackground } from "../util/backoff.js";
import { merged } from "../util/merged.js";
import { now } from "../util/time.js";
import type { Ending } from "./ending.js";

/** A script that ends a hold in place of a plain release. It gives the time held, or nothing for a repeat. */
export type Completion = (step: Step) => Promise<number | undefined>;

/** A lease as it stood when its work ended. */
interface Stopped {
  client: Client;
  hold: Hold;
  loss: LossReason | undefined;
  advice: string | undefined;
  /** A local time. Infinite for a lease that another process keeps. */
  goodUntil: number;
  waitUntil: WaitUntilFunction | undefined;
  /** How long the step may wait for those of other holds. */
  companyMs: number;
}

type Listener = (ending: Ending, heldByRedisMs: number | undefined) => void;

/** The tries of the first half minute, for which the platform is asked to keep the invocation alive. */
const [MOST_REQUESTS, LEAST_RETRIES] = [15, 4];
/** A record is tried for longer, in a process that lives on anyway. */
const [LATER_RETRIES, LAST_RETRY_MS] = [30, 900_000];
/** The step waits for company at most until this share of its `ttl`, or half of its time, is left. */
const SAFE_SHARE_LEFT = 0.3;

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
  /** Set once the retries have begun, and aborted once any try is answered. */
  #retries: AbortController | undefined;

  /** `onEnding` hears of each try that gets no answer, and of the first that does. */
  constructor(lease: Stopped, completion: Completion | undefined, onEnding: Listener) {
    this.#lease = lease;
    this.#send = completion ?? ((step) => lease.client.store.release(lease.hold, step));
    this.#onEnding = onEnding;
    this.#facts = { lostBefore: lease.loss, advice: lease.advice, isCompletion: Boolean(completion) };
    if (!isIsolated()) this.#judgeByClock();
  }

  get isAnswered(): boolean {
    return this.#answered !== undefined;
  }

  /** Sends the step now, unless a try is under way or Redis has answered. It never rejects. */
  async take(): Promise<Ending> {
    if (this.#answered) return this.#answered;
    this.underWay ??= this.#tryThenRetry().finally(() => {
      this.underWay = undefined;
    });
    return this.underWay;
  }

  async #tryThenRetry(): Promise<Ending> {
    const { client, goodUntil, hold, companyMs } = this.#lease;
    const { lostBefore, isCompletion } = this.#facts;
    let failures = 0;
    const onFailure = (): void => {
      failures++;
      // A clock that can stand still is right again only after some I/O, such as this failed try.
      this.#judgeByClock();
    };
    // Freeing a lost lease is a courtesy, and not worth keeping the caller from its error.
    const isCourtesy = lostBefore && !isCompletion;
    const { patienceMs = companyMs, onSend } = client.patience?.("last") ?? {};
    const leftMs = goodUntil - now();
    const safeMs = Math.max(leftMs - hold.ttlMs * SAFE_SHARE_LEFT, leftMs / 2);
    const kind = isCourtesy ? "brief" : "last";
    const ending = await this.#try({ kind, patienceMs: Math.min(patienceMs, safeMs), onSend, onFailure });
    if (isCourtesy || this.#retries || !isWorthRetrying(ending)) return ending;

    this.#retries = new AbortController();
    this.#retryInBackground(failures, this.#retries.signal);
    return ending;
  }

  async #retryInBackground(spent: number, signal: AbortSignal): Promise<void> {
    const { client, goodUntil, waitUntil } = this.#lease;
    const isLimited = hasFewConnections(client.subrequests());
    const retry: Retry = async (patienceMs) =>
      isWorthRetrying(await this.#try({ kind: "retry", patienceMs, signal }));
    const tries = Math.max(LEAST_RETRIES, Math.floor((MOST_REQUESTS - spent) / client.store.requestsPerStep));
    const { isCompletion } = this.#facts;
    // A result is worth storing long after its claim has run out.
    const withinMs = isCompletion ? Infinity : goodUntil - now();
    if (!(await keepAlive(retryInBackground(retry, { tries, withinMs }), waitUntil)) || !isCompletion) return;
    const later = { fromMs: BACKGROUND_MS, untilMs: LAST_RETRY_MS, isDispensable: true };
    await retryInBackground(retry, { tries: isLimited ? LEAST_RETRIES : LATER_RETRIES, ...later });
  }

  async #try(step: Step): Promise<Ending> {
    let heldMs: number | undefined;
    let answer: Ending["answer"] = { is: "ended" };
    try {
      heldMs = await this.#send(step);
    } catch (error) {
      answer =
        error instanceof LeaseLostError
          ? { is: "lost", reason: error.reason, isOverdue: now() >= this.#lease.goodUntil }
          : { is: "missing", error };
    }
    if (this.#answered) return this.#answered;
    const ending = merged(this.#facts, { answer });
    if (answer.is !== "missing") {
      this.#answered = ending;
      this.#retries?.abort();
    }
    this.#onEnding(ending, heldMs);
    return ending;
  }

  #judgeByClock(): void {
    this.#facts.wasGood ??= !this.#facts.lostBefore && now() < this.#lease.goodUntil;
  }
}
