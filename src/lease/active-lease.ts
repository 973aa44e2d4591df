import type { Client } from "../client.js";
import { LeaseLostError, type LossReason } from "../errors.js";
import type { Grant, Reading } from "../store/hold.js";
import type { Extension } from "../store/lock-store.js";
import { refuseShared } from "../store/spec.js";
import { ignore, now } from "../util/time.js";
import { assertReleased, type Ending } from "./ending.js";
import { LeaseTimer } from "./lease-timer.js";
import { type Completion, Lifecycle, reportLoss, type Stop } from "./lifecycle.js";

/** docs/architecture.md has the diagram. */
type State =
  | { is: "held" }
  /** A hand-off has begun, and has not yet given a ticket. */
  | { is: "handing-off"; lostFor?: LossReason }
  | { is: "releasing"; ending: Promise<Ending> }
  /** The holder has finished, but Redis did not answer the release. */
  | { is: "unreleased"; stop: Stop }
  | { is: "ended"; ending: Ending };

/** A hold that this process is keeping, from its grant to its end. Users see it through a `Lease`. */
export class ActiveLease {
  readonly lifecycle: Lifecycle;
  readonly timer: LeaseTimer;
  readonly #stopped = new AbortController();
  readonly #grantedAt = now();
  #state: State = { is: "held" };

  /** A re-entry shares the timer of its outer lease. */
  constructor(client: Client, { hold, reading }: Grant, outerTimer?: LeaseTimer) {
    this.lifecycle = new Lifecycle(client, hold, (reason) => this.#onLoss(reason));
    this.timer =
      outerTimer?.join(reading) ?? new LeaseTimer(reading, (reason) => reportLoss(client, hold, reason));
  }

  /** Aborts when the holder itself ends this hold. */
  get stopped(): AbortSignal {
    return this.#stopped.signal;
  }

  assertHeld(): void {
    this.timer.signal.throwIfAborted();
    this.stopped.throwIfAborted();
  }

  async extend(by: Extension): Promise<Reading> {
    this.assertHeld();
    const { reading } = await this.lifecycle.extend(by, { signal: this.timer.signal });
    this.timer.renewed(reading);
    if (this.timer.remainingMs() === 0) this.timer.lose("lapsed");
    this.assertHeld();
    return reading;
  }

  async downgrade(): Promise<void> {
    this.#assertSoleHold();
    await this.lifecycle.downgrade();
  }

  async handOff(ttlMs: number): Promise<string> {
    if (this.#state.is !== "handing-off") {
      this.#assertSoleHold();
      this.#state = { is: "handing-off" };
      this.#stop("handed-off");
    }
    const ticket = await this.lifecycle.handOff(ttlMs);
    this.#state = { is: "ended", ending: { answer: { is: "ended" } } };
    return ticket;
  }

  async release(): Promise<void> {
    if (this.#state.is !== "ended") assertReleased(await this.end());
  }

  /** Ends the hold, once, and says how that went. It never rejects. */
  async end(completion?: Completion): Promise<Ending> {
    const state = this.#state;
    if (state.is === "ended" || state.is === "releasing") return state.ending;
    const { loss: lostBefore, deadline } = this.timer;
    const stop =
      state.is === "unreleased" ? state.stop : { lostBefore, deadline, heldMs: now() - this.#grantedAt };
    const step =
      state.is === "handing-off"
        ? this.#undoHandOff(stop, state.lostFor)
        : this.lifecycle.end(completion, stop);
    const ending = step.then((ending) => {
      this.#state = ending.answer.is === "missing" ? { is: "unreleased", stop } : { is: "ended", ending };
      return ending;
    });
    this.#state = { is: "releasing", ending };
    // Last, since the signal's listeners run at once and may call `release` again.
    this.#stop("released");
    return ending;
  }

  /** Nobody received the ticket, so nobody could resume what may have been parked. */
  #undoHandOff(stop: Stop, lostFor: LossReason | undefined): Promise<Ending> {
    const { client, hold } = this.lifecycle;
    const withdraw = (): Promise<undefined> => client.store.abandon(hold).then(ignore, ignore);
    return lostFor
      ? withdraw().then(() => ({ lostBefore: lostFor, answer: { is: "ended" } }))
      : this.lifecycle.end(withdraw, stop);
  }

  #stop(reason: LossReason): void {
    if (this.stopped.aborted) return;
    this.#stopped.abort(new LeaseLostError(reason));
    this.timer.leave(reason);
  }

  #onLoss(reason: LossReason): void {
    const state = this.#state;
    // A renewal that raced the holder's own release is told that the hold is over, which is no loss.
    if (state.is !== "held" && (reason === "released" || reason === "handed-off")) return;
    if (state.is === "handing-off") state.lostFor = reason;
    if (state.is === "held" || !this.timer.signal.aborted) this.timer.lose(reason);
    else reportLoss(this.lifecycle.client, this.lifecycle.hold, reason);
  }

  #assertSoleHold(): void {
    this.assertHeld();
    if (this.timer.isShared) refuseShared();
  }
}
