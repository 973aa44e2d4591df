import type { Client } from "../client.js";
import { InvalidArgumentError, LeaseLostError, type LossReason } from "../errors.js";
import { canClockStandStill } from "../platform.js";
import type { CallOptions } from "../redis/database.js";
import { type Grant, type Hold, msUntil, validUntil } from "../store/hold.js";
import type { Extension } from "../store/lock-store.js";
import { now } from "../util/time.js";
import { type Ending, lossIn } from "./ending.js";
import { TICKET, toHandle } from "./handle.js";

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

export function reportLoss({ emit }: Client, { name, token }: Hold, reason: LossReason): void {
  emit({ type: "lost", name, token, reason });
}

/**
 * A hold's steps after its grant, each with its event. It keeps no time, so it serves both an `ActiveLease` and
 * a server whose caller carries the hold from one request to the next.
 */
export class Lifecycle {
  readonly client: Client;
  hold: Hold;
  readonly #onLoss: (reason: LossReason) => void;

  constructor(client: Client, hold: Hold, onLoss?: (reason: LossReason) => void) {
    this.client = client;
    this.hold = hold;
    this.#onLoss =
      onLoss ??
      ((reason) => reason === "released" || reason === "handed-off" || reportLoss(client, hold, reason));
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
    return toHandle(TICKET, this.hold);
  }

  /** Never rejects: the ending says what happened. */
  async end(completion?: Completion, stop?: Stop): Promise<Ending> {
    const { client, hold } = this;
    const { lostBefore, deadline = Infinity } = stop ?? {};
    const ending: Ending = { lostBefore, isCompletion: Boolean(completion), answer: { is: "ended" } };
    // A clock that can stand still is right again only after some I/O, such as a failed try.
    if (stop && !canClockStandStill()) ending.wasGood = !lostBefore && stop.at < deadline;
    const options: CallOptions = {
      // Freeing a lost lease is a courtesy, and not worth keeping the caller from its error.
      ...(lostBefore && !completion && { timeouts: 1 }),
      onFailure() {
        ending.wasGood ??= !lostBefore && now() < deadline;
      },
    };
    let heldMs = stop && stop.at - stop.grantedAt;
    try {
      const heldByRedis = await (completion ? completion(options) : client.store.release(hold, options));
      heldMs ??= heldByRedis;
    } catch (error) {
      if (!(error instanceof LeaseLostError)) return { ...ending, answer: { is: "missing", error } };
      ending.answer = { is: "lost", reason: error.reason, isOverdue: now() >= deadline };
    }

    const reason = lossIn(ending);
    if (reason && !lostBefore) this.#onLoss(reason);
    if (!reason && heldMs !== undefined)
      client.emit({ type: "released", name: hold.name, token: hold.token, heldMs });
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
