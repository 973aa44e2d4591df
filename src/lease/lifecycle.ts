import type { Client } from "../client/client.js";
import { InvalidArgumentError, LeaseLostError, type LossReason } from "../core/errors.js";
import { canClockStandStill, keepAlive, type WaitUntilFunction } from "../core/platform.js";
import type { CallOptions } from "../redis/database.js";
import { mayPass } from "../redis/failures.js";
import { TICKET, toHandle } from "../store/handle.js";
import { type Grant, type Hold, msUntil, validUntil } from "../store/hold.js";
import type { Extension } from "../store/lock-store.js";
import { retryInBackground } from "../util/retries.js";
import { now } from "../util/time.js";
import { type Ending, lossIn } from "./ending.js";
import { HoldLog } from "./hold-log.js";

/** A script that ends a hold in place of a plain release. It gives the time held, or nothing for a repeat. */
export type Completion = (options: CallOptions) => Promise<number | undefined>;

/** What a process that kept the lease knew when its work ended. */
export interface Stop {
  lostBefore: LossReason | undefined;
  /** These three are local times. */
  grantedAt: number;
  at: number;
  deadline: number;
}

/** The process that keeps a lease. */
interface Keeper {
  onLoss(reason: LossReason): void;
  heldMs(): number;
  waitUntil?: WaitUntilFunction | undefined;
}

/**
 * A hold's steps after its grant, each with its event. It keeps no time, so it serves both an `ActiveLease` and
 * a server whose caller carries the hold from one request to the next.
 */
export class Lifecycle {
  readonly client: Client;
  hold: Hold;
  readonly log: HoldLog;
  readonly #onLoss: (reason: LossReason) => void;
  readonly #waitUntil: WaitUntilFunction | undefined;
  #ending: "none" | "retrying" | "answered" = "none";

  constructor(client: Client, hold: Hold, keeper?: Keeper) {
    this.client = client;
    this.hold = hold;
    this.log = new HoldLog(client, hold, keeper?.heldMs);
    this.#waitUntil = keeper?.waitUntil;
    this.#onLoss =
      keeper?.onLoss ??
      ((reason) => reason === "released" || reason === "handed-off" || this.log.lost(reason));
  }

  async extend(by: Extension, options?: CallOptions): Promise<Grant> {
    const grant = await this.watch(this.client.store.extend(this.hold, by, options));
    if (by.ttlMs) this.reportExtended(validUntil(grant.reading));
    return grant;
  }

  reportExtended(deadline: number): void {
    const { name, token } = this.hold;
    this.client.emit({ type: "extended", name, token, remainingMs: msUntil(deadline) });
  }

  async downgrade(): Promise<Grant> {
    if (this.hold.limit) throw new InvalidArgumentError("lease", "is a semaphore's, which has no read mode.");
    // Set first: if the answer is lost, the lease may already be a reader's.
    this.hold = { ...this.hold, mode: "read" };
    return this.watch(this.client.store.downgrade(this.hold));
  }

  async handOff(ttlMs: number): Promise<string> {
    await this.watch(this.client.store.handOff(this.hold, ttlMs));
    this.log.handedOff();
    return toHandle(TICKET, this.hold);
  }

  /** Never rejects: the ending says what happened. If Redis did not answer, it goes on trying in the background. */
  async end(completion?: Completion, stop?: Stop): Promise<Ending> {
    const { lostBefore, deadline = Infinity } = stop ?? {};
    const facts: Omit<Ending, "answer"> = { lostBefore, isCompletion: Boolean(completion) };
    const step: Completion = completion ?? ((options) => this.client.store.release(this.hold, options));
    // A clock that can stand still is right again only after some I/O, such as a failed try.
    if (stop && !canClockStandStill()) facts.wasGood = !lostBefore && stop.at < deadline;
    const requests = { spent: 0, perTry: this.client.store.requestsPerStep };
    const onFailure = (): void => {
      requests.spent++;
      facts.wasGood ??= !lostBefore && now() < deadline;
    };
    // Freeing a lost lease is a courtesy, and not worth keeping the caller from its error.
    const isCourtesy = lostBefore && !completion;
    const ending = await this.#tryToEnd(step, { onFailure, ...(isCourtesy && { timeouts: 1 }) }, facts, stop);

    const isWorthRetrying = ({ answer }: Ending): boolean => answer.is === "missing" && mayPass(answer.error);
    if (isWorthRetrying(ending) && !isCourtesy && this.#ending === "none") {
      this.#ending = "retrying";
      const retry = async (): Promise<boolean> =>
        this.#ending === "retrying" &&
        isWorthRetrying(await this.#tryToEnd(step, { tries: 1, isQuiet: true }, facts, stop));
      // A result is worth storing even after its claim has run out.
      const withinMs = completion ? Infinity : deadline - now();
      keepAlive(retryInBackground(retry, requests, withinMs), this.#waitUntil);
    }
    return ending;
  }

  async #tryToEnd(
    step: Completion,
    options: CallOptions,
    facts: Omit<Ending, "answer">,
    stop?: Stop,
  ): Promise<Ending> {
    let heldMs = stop && stop.at - stop.grantedAt;
    let answer: Ending["answer"] = { is: "ended" };
    try {
      const heldByRedis = await step(options);
      heldMs ??= heldByRedis;
    } catch (error) {
      if (!(error instanceof LeaseLostError)) return { ...facts, answer: { is: "missing", error } };
      answer = { is: "lost", reason: error.reason, isOverdue: now() >= (stop?.deadline ?? Infinity) };
    }

    const ending = { ...facts, answer };
    if (this.#ending === "answered") return ending;
    this.#ending = "answered";
    const reason = lossIn(ending);
    if (reason && !facts.lostBefore) this.#onLoss(reason);
    if (!reason && heldMs !== undefined) this.log.released(heldMs);
    return ending;
  }

  /** Reports the loss, if that is what a step on this hold finds. */
  async watch<T>(step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (error) {
      if (error instanceof LeaseLostError) this.#onLoss(error.reason);
      throw error;
    }
  }
}
