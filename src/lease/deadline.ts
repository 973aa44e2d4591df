import { msUntil, type Reading, validUntil } from "../store/hold.js";
import { backgroundTimer, ignore, now } from "../util/time.js";

/** A way to ask Redis about a lease that another process renews, and how long before the deadline to use it. */
interface Verifier {
  leadMs: number;
  ask(): Promise<unknown>;
}

/** The local time until which a grant is good, with an alarm for that moment. */
export class Deadline {
  at = Number.NEGATIVE_INFINITY;
  /** The latest expiry that Redis has named, on its own clock. */
  expiry = 0;
  /** A known pair of local and Redis times. */
  #anchor = { sentAt: 0, now: 0 };
  #alarm: (() => void) | undefined;
  #verifier: Verifier | undefined;
  #cancelTimer: () => void = ignore;

  constructor(alarm?: () => void) {
    this.#alarm = alarm;
  }

  get remainingMs(): number {
    return msUntil(this.at);
  }

  /** Takes the answer to one of this process's own requests. */
  renewed(reading: Reading): void {
    this.#anchor = reading;
    this.#moveTo(validUntil(reading), reading);
  }

  /** Takes another process's renewal. It may have sat in a buffer, so it is dated by Redis's clock. */
  relayed(reading: Reading): void {
    const anchored = validUntil({ ...this.#anchor, expiry: reading.expiry });
    if (validUntil(reading) > anchored) this.renewed(reading);
    // The second bound holds even if Redis's clock has jumped since the anchor.
    else this.#moveTo(Math.min(anchored, validUntil({ ...reading, sentAt: now() })), reading);
  }

  verifyBeforeAlarm(verifier: Verifier): void {
    this.#verifier = verifier;
    this.#arm();
  }

  /** For a caller that cannot wait for a timer to fire. */
  ringIfPassed(): void {
    if (this.remainingMs === 0) this.#alarm?.();
  }

  silence(): void {
    this.#alarm = undefined;
    this.#cancelTimer();
  }

  #moveTo(at: number, { expiry }: Reading): void {
    this.expiry = Math.max(this.expiry, expiry);
    if (at <= this.at) return;
    this.at = at;
    this.#arm();
  }

  #arm(): void {
    const verifier = this.#verifier;
    if (verifier) this.#setTimer(this.at - verifier.leadMs, () => this.#verify(verifier));
    else this.#setTimer(this.at, () => this.#alarm?.());
  }

  /**
   * After a blocked event loop, timers fire before waiting confirmations are read. A holder that is already
   * overdue therefore waits for Redis's word; one that is on time still aborts at its deadline.
   */
  async #verify(verifier: Verifier): Promise<void> {
    const { at } = this;
    const isOverdue = now() >= at;
    if (!isOverdue) this.#setTimer(at, () => this.#alarm?.());
    await verifier.ask().catch(ignore);
    if (isOverdue && this.at === at) this.#alarm?.();
  }

  #setTimer(at: number, callback: () => void): void {
    this.#cancelTimer();
    if (this.#alarm) this.#cancelTimer = backgroundTimer(Math.max(0, at - now()), callback);
  }
}
