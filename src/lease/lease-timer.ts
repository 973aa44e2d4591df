import { LeaseLostError, type LossReason } from "../core/errors.js";
import { msUntil, type Reading, validUntil } from "../store/hold.js";
import { backgroundTimer, ignore, now } from "../util/time.js";

/** A way to ask Redis about a lease that another process renews, and how long before the deadline to use it. */
interface Verifier {
  leadMs: number;
  ask(): Promise<unknown>;
}

/** How long one grant stays good, as this process sees it. Holds added with `reenter` share it. */
export class LeaseTimer {
  /** Set if the lease ended against its holder's will. */
  loss: LossReason | undefined;
  deadline = Number.NEGATIVE_INFINITY;
  /** The latest expiry that Redis has named, on its own clock. */
  expiry = 0;
  /** The signal of each hold that is still relying on it. */
  readonly #holds = new Set<AbortController>();
  readonly #onLoss: (reason: LossReason) => void;
  /** A known pair of local and Redis times. */
  #anchor = { sentAt: 0, now: 0 };
  #verifier: Verifier | undefined;
  #cancelTimer: () => void = ignore;

  constructor(onLoss: (reason: LossReason) => void) {
    this.#onLoss = onLoss;
  }

  get isRunning(): boolean {
    return this.#holds.size > 0;
  }

  get isShared(): boolean {
    return this.#holds.size > 1;
  }

  remainingMs(): number {
    return this.isRunning ? msUntil(this.deadline) : 0;
  }

  join(hold: AbortController, reading: Reading): void {
    this.#holds.add(hold);
    this.renewed(reading);
  }

  leave(hold: AbortController, reason: LossReason): void {
    this.#holds.delete(hold);
    if (!this.isRunning) this.#cancelTimer();
    hold.abort(new LeaseLostError(reason));
  }

  /** Takes the answer to one of this process's own requests. */
  renewed(reading: Reading): void {
    this.#anchor = reading;
    this.#lastUntil(validUntil(reading), reading);
  }

  /** Takes another process's renewal. It may have sat in a buffer, so it is dated by Redis's clock. */
  relayed(reading: Reading): void {
    const anchored = validUntil({ ...this.#anchor, expiry: reading.expiry });
    if (validUntil(reading) > anchored) this.renewed(reading);
    // The second bound holds even if Redis's clock has jumped since the anchor.
    else this.#lastUntil(Math.min(anchored, validUntil({ ...reading, sentAt: now() })), reading);
  }

  verifyBeforeLapse(verifier: Verifier): void {
    this.#verifier = verifier;
    this.#arm();
  }

  lose(reason: LossReason): void {
    if (!this.isRunning || this.loss) return;
    this.loss = reason;
    for (const hold of this.#holds) this.leave(hold, reason);
    this.#onLoss(reason);
  }

  #lastUntil(deadline: number, { expiry }: Reading): void {
    this.expiry = Math.max(this.expiry, expiry);
    if (!this.isRunning || deadline <= this.deadline) return;
    this.deadline = deadline;
    this.#arm();
  }

  #arm(): void {
    const verifier = this.#verifier;
    if (verifier) this.#after(this.deadline - verifier.leadMs - now(), () => this.#verify(verifier));
    else this.#after(this.deadline - now(), () => this.lose("lapsed"));
  }

  /**
   * After a blocked event loop, timers fire before waiting confirmations are read. A holder that is already
   * overdue therefore waits for Redis's word; one that is on time still aborts at its deadline.
   */
  async #verify(verifier: Verifier): Promise<void> {
    const { deadline } = this;
    const isOverdue = now() >= deadline;
    if (!isOverdue) this.#after(deadline - now(), () => this.lose("lapsed"));
    await verifier.ask().catch(ignore);
    if (isOverdue && this.deadline === deadline) this.lose("lapsed");
  }

  #after(ms: number, callback: () => void): void {
    this.#cancelTimer();
    if (this.isRunning) this.#cancelTimer = backgroundTimer(Math.max(0, ms), callback);
  }
}
