import type { Client } from "../client/client.js";
import { LeaseLostError, type LossReason } from "../core/errors.js";
import type { WaitUntilFunction } from "../core/platform.js";
import type { Grant, Reading } from "../store/hold.js";
import type { Extension } from "../store/lock-store.js";
import { refuseShared } from "../store/spec.js";
import { ignore, now, unlessAborted } from "../util/time.js";
import { assertReleased, type Ending, lossIn } from "./ending.js";
import type { HoldLog } from "./hold-log.js";
import { LeaseTimer } from "./lease-timer.js";
import { type Completion, Lifecycle, type Stop } from "./lifecycle.js";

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
  /** Numbers the fenced writes under this token, so that Redis can tell a late one. */
  readonly writes: { count: number };
  readonly #over = new AbortController();
  readonly #grantedAt = now();
  /** Of the holds under this timer that have not ended. */
  readonly #logs: Set<HoldLog>;
  readonly #onOutcome: Grant["onOutcome"];
  #state: State = { is: "held" };

  constructor(
    client: Client,
    { hold, reading, onOutcome }: Grant,
    outer?: ActiveLease,
    waitUntil?: WaitUntilFunction,
  ) {
    this.lifecycle = new Lifecycle(client, hold, {
      onLoss: (reason) => this.#onLoss(reason),
      heldMs: () => now() - this.#grantedAt,
      waitUntil,
    });
    // If the outer lease ended meanwhile, the new hold lives on in Redis under a timer of its own.
    const shared = outer?.timer.isRunning ? outer : undefined;
    this.#logs = (shared ? shared.#logs : new Set<HoldLog>()).add(this.lifecycle.log);
    this.timer =
      shared?.timer ??
      new LeaseTimer((reason) => {
        const [first, ...others] = this.#logs;
        first?.lost(reason, others);
      });
    this.#onOutcome = onOutcome;
    this.signal.addEventListener("abort", () => this.timer.loss && onOutcome?.(this.timer.loss));
    this.timer.join(this.#over, reading);
    this.writes = outer?.writes ?? { count: 0 };
  }

  /** Aborts when the lease is lost, or its holder ends it. */
  get signal(): AbortSignal {
    return this.#over.signal;
  }

  get isEndedByHolder(): boolean {
    return this.#state.is !== "held";
  }

  /** Resolves when the lease is lost or handed off, or its release has been tried. */
  async whenOver(): Promise<void> {
    await unlessAborted(new Promise(ignore), this.signal).catch(ignore);
    if (this.#state.is === "releasing") await this.#state.ending;
  }

  async extend(by: Extension, tries?: number): Promise<Reading> {
    this.signal.throwIfAborted();
    const { reading } = await this.lifecycle.extend(by, { signal: this.signal, tries });
    this.timer.renewed(reading);
    if (this.timer.remainingMs() === 0) this.timer.lose("lapsed");
    this.signal.throwIfAborted();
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
      this.timer.leave(this.#over, "handed-off");
    }
    const ticket = await this.lifecycle.handOff(ttlMs).catch((error) => {
      this.#onOutcome?.(error instanceof LeaseLostError ? error.reason : "unreleased");
      throw error;
    });
    this.#onOutcome?.("handed-off");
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
      state.is === "unreleased"
        ? state.stop
        : { lostBefore, deadline, at: now(), grantedAt: this.#grantedAt };
    const step =
      state.is === "handing-off"
        ? this.#undoHandOff(stop, state.lostFor)
        : this.lifecycle.end(completion, stop);
    const ending = step.then((ending) => {
      this.#state = ending.answer.is === "missing" ? { is: "unreleased", stop } : { is: "ended", ending };
      this.#logs.delete(this.lifecycle.log);
      this.#onOutcome?.(lossIn(ending) ?? (ending.answer.is === "missing" ? "unreleased" : "released"));
      return ending;
    });
    this.#state = { is: "releasing", ending };
    // Last, since the signal's listeners run at once and may call `release` again.
    this.timer.leave(this.#over, "released");
    return ending;
  }

  /** Nobody received the ticket, so nobody could resume what may have been parked. */
  async #undoHandOff(stop: Stop, lostFor: LossReason | undefined): Promise<Ending> {
    const { client, hold } = this.lifecycle;
    const withdraw = (): Promise<undefined> => client.store.abandon(hold).then(ignore, ignore);
    if (!lostFor) return this.lifecycle.end(withdraw, stop);
    await withdraw();
    return { lostBefore: lostFor, answer: { is: "ended" } };
  }

  #onLoss(reason: LossReason): void {
    const state = this.#state;
    // A step that raced the holder's own release is told that the hold is over, which is no loss.
    if (state.is !== "held" && (reason === "released" || reason === "handed-off")) return;
    if (state.is === "handing-off") state.lostFor = reason;
    if (state.is === "held" || this.timer.isRunning) this.timer.lose(reason);
    else this.lifecycle.log.lost(reason);
  }

  #assertSoleHold(): void {
    this.signal.throwIfAborted();
    if (this.timer.isShared) refuseShared();
  }
}
