import type { Client } from "../client/client.js";
import { InvalidArgumentError, LeaseLostError, type LossReason } from "../core/errors.js";
import type { WaitUntilFunction } from "../core/platform.js";
import type { Step } from "../redis/step.js";
import { TICKET, toHandle } from "../store/handle.js";
import type { Grant, Hold } from "../store/hold.js";
import type { Extension } from "../store/lock-store.js";
import { refuseShared } from "../store/spec.js";
import { Stop } from "../util/stop.js";
import { ignore, now } from "../util/time.js";
import { companyWaitMs } from "./company.js";
import { Deadline } from "./deadline.js";
import { assertReleased, type Ending, lossIn } from "./ending.js";
import { HoldLog } from "./hold-log.js";
import { type Completion, LastStep } from "./last-step.js";
import { withdraw } from "./withdraw.js";

/** docs/architecture.md has the diagram. */
type State =
  | { is: "held" }
  /** A hand-off has begun, and has not yet given a ticket. */
  | { is: "handing-off" }
  /** The work has ended. The hold ends once Redis has answered `step`. */
  | { is: "ending"; step: LastStep }
  | { is: "handed-off" };

const isHoldersDoing = (reason: LossReason): boolean => reason === "released" || reason === "handed-off";

/** A hold, from its grant to its end. It alone says whether the lease is over. Users see it through a `Lease`. */
export class ActiveLease {
  readonly client: Client;
  readonly waitUntil: WaitUntilFunction | undefined;
  readonly deadline: Deadline;
  /** Numbers the fenced writes under this token, so that Redis can tell a late one. */
  readonly writes: { count: number };
  /** This hold and those that share its token by `reenter`, until Redis has ended each. They are lost together. */
  readonly peers: Set<ActiveLease>;
  /** Aborts when the lease is lost, or its holder ends it. */
  readonly over = new Stop<LeaseLostError>();
  hold: Hold;
  /** The token that the holder is shown, and where its events go. Each member of a group has its own. */
  token: number;
  log: HoldLog;
  /** Set if the lease ended against its holder's will. */
  loss: LossReason | undefined;
  /** Why the lease is about to run out, if its renewals know. */
  advice: string | undefined;
  isDowngraded = false;
  #grantedAt: number | undefined;
  #onOutcome: NonNullable<Grant["onOutcome"]>;
  #state: State = { is: "held" };

  /** A hold that comes with no `reading` is kept by another process, so no clock here judges it. */
  constructor(
    client: Client,
    { hold, reading, onOutcome = ignore }: Pick<Grant, "hold"> & Partial<Grant>,
    { outer, waitUntil }: { outer?: ActiveLease | undefined; waitUntil?: WaitUntilFunction | undefined } = {},
  ) {
    this.client = client;
    this.hold = hold;
    this.token = hold.token;
    this.waitUntil = waitUntil;
    this.#onOutcome = onOutcome;
    this.#grantedAt = reading && now();
    this.log = new HoldLog(client, hold, this.#grantedAt);
    this.writes = outer?.writes ?? { count: 0 };
    // If the outer lease ended meanwhile, the new hold lives on in Redis under a deadline of its own.
    const peer = outer ? outer.#livePeer() : undefined;
    this.peers = (peer?.peers ?? new Set<ActiveLease>()).add(this);
    const lapse = (): void => this.#livePeer()?.lose("lapsed");
    this.deadline = peer?.deadline ?? new Deadline(reading && lapse);
    if (reading) this.deadline.renewed(reading);
  }

  get signal(): AbortSignal {
    return this.over.signal;
  }

  get isOver(): boolean {
    return this.over.aborted;
  }

  get isEndedByHolder(): boolean {
    return this.#state.is !== "held";
  }

  get remainingMs(): number {
    return this.isOver ? 0 : this.deadline.remainingMs;
  }

  /** Resolves when the lease is lost or handed off, or its release has been tried. */
  async whenOver(): Promise<void> {
    await new Promise<void>((resolve) => this.over.onAbort(resolve));
    if (this.#state.is === "ending") await this.#state.step.underWay;
  }

  /** Makes the lease that of the next call that shares its hold. Gives that call's log. */
  passTo({ hold, onOutcome = ignore }: Grant): HoldLog {
    [this.token, this.#onOutcome, this.#grantedAt] = [hold.token, onOutcome, now()];
    this.log = new HoldLog(this.client, hold, this.#grantedAt);
    return this.log;
  }

  async extend(by: Extension, step?: Step): Promise<Grant> {
    this.over.throwIfAborted();
    const grant = await this.watch(
      this.client.store.extend(this.hold, by, {
        kind: "checkpoint",
        signal: this.signal,
        leaseLeftMs: this.remainingMs,
        ...step,
      }),
    );
    this.deadline.renewed(grant.reading);
    if (by.ttlMs) this.log.extended(this.deadline.remainingMs);
    this.deadline.ringIfPassed();
    this.over.throwIfAborted();
    return grant;
  }

  async downgrade(): Promise<Grant> {
    this.#assertSoleHold();
    if (this.hold.limit) throw new InvalidArgumentError("lease", "is a semaphore's, which has no read mode.");
    // Set first: if the answer is lost, the lease may already be a reader's.
    [this.hold, this.isDowngraded] = [{ ...this.hold, mode: "read" }, true];
    return this.watch(this.client.store.downgrade(this.hold));
  }

  async handOff(ttlMs: number): Promise<string> {
    if (this.#state.is !== "handing-off") {
      this.#assertSoleHold();
      this.#state = { is: "handing-off" };
      this.#stop("handed-off");
    }
    await this.watch(this.client.store.handOff(this.hold, ttlMs)).catch((error) => {
      this.#onOutcome(error instanceof LeaseLostError ? error.reason : "unreleased");
      throw error;
    });
    this.#state = { is: "handed-off" };
    this.log.handedOff();
    this.#onOutcome("handed-off");
    return toHandle(TICKET, this.hold);
  }

  /** The holder's own release, which throws what went wrong the first time that Redis says so. */
  async release(): Promise<void> {
    const isAnswered = this.#state.is === "ending" && this.#state.step.isAnswered;
    if (!isAnswered) assertReleased(await this.end());
  }

  /** Ends the hold, by `completion` or else a plain release, and says how that went. It never rejects. */
  async end(completion?: Completion): Promise<Ending> {
    const state = this.#state;
    if (state.is === "handed-off") return { answer: { is: "ended" } };
    if (state.is === "ending") return state.step.take();
    // Nobody received the ticket of a hand-off that failed, so nobody could resume what may have been parked.
    const undo = state.is === "handing-off" ? () => this.#withdraw() : undefined;
    const { client, hold, loss, advice, waitUntil } = this;
    const [heldMs, goodUntil] =
      this.#grantedAt === undefined ? [undefined, Infinity] : [now() - this.#grantedAt, this.deadline.at];
    const step = new LastStep(
      { client, hold, loss, advice: loss && advice, goodUntil, waitUntil, companyMs: companyWaitMs(this) },
      undo ?? completion,
      (ending, heldByRedis) => this.#onEnding(ending, heldMs ?? heldByRedis),
    );
    this.#state = { is: "ending", step };
    const ending = step.take();
    // Last, since the signal's listeners run at once and may call `release` again.
    this.#stop("released");
    return ending;
  }

  /** Reports the loss, if that is what a step on this hold finds. */
  async watch<T>(step: Promise<T>): Promise<T> {
    try {
      return await step;
    } catch (error) {
      if (error instanceof LeaseLostError) this.lose(error.reason);
      throw error;
    }
  }

  lose(reason: LossReason): void {
    // A step that raced the holder's own release is told that the hold is over, which is no loss.
    if (this.loss || (this.isEndedByHolder && isHoldersDoing(reason))) return;
    const lost = [...new Set([...this.peers, this])];
    for (const peer of lost) peer.loss = reason;
    for (const peer of lost) {
      if (!peer.isOver) peer.#onOutcome(reason);
      peer.#stop(reason);
    }
    if (!isHoldersDoing(reason))
      HoldLog.lost(
        lost.map(({ log }) => log),
        reason,
      );
  }

  #stop(reason: LossReason): void {
    const advice = reason === "lapsed" ? this.advice : undefined;
    this.over.abort(() => new LeaseLostError(reason, undefined, advice));
    if (!this.#livePeer()) this.deadline.silence();
  }

  #livePeer(): ActiveLease | undefined {
    for (const peer of this.peers) if (!peer.isOver) return peer;
  }

  async #withdraw(): Promise<undefined> {
    await withdraw(this.client, this.hold, this);
    if (this.loss) throw new LeaseLostError(this.loss);
  }

  #onEnding(ending: Ending, heldMs: number | undefined): void {
    const reason = lossIn(ending);
    const isAnswered = ending.answer.is !== "missing";
    if (reason) this.lose(reason);
    else if (isAnswered && heldMs !== undefined) this.log.released(heldMs);
    this.peers.delete(this);
    this.#onOutcome(reason ?? (isAnswered ? "released" : "unreleased"));
  }

  #assertSoleHold(): void {
    this.over.throwIfAborted();
    if ([...this.peers].some((peer) => peer !== this && !peer.isOver)) refuseShared();
  }
}
