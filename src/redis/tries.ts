import { LockError, RedisUnavailableError } from "../core/errors.js";
import { type Account, currentAccount } from "../core/invocation.js";
import { hasFewConnections, isControlFlow } from "../core/platform.js";
import { backoffMs } from "../util/backoff.js";
import { now, unlessAborted } from "../util/time.js";
import { toUnavailable } from "./failures.js";
import type { Link } from "./link.js";
import { LARGE_CHARACTERS } from "./loads.js";
import { type Answer, type Contents, Parcel } from "./parcel.js";
import { type Step, type Treatment, treatmentOf } from "./step.js";

/** The most that an outage's age adds to a retry's pause. Workers end background work after 30 s. */
const LONGEST_SHARED_PAUSE_MS = 5000;

/** On Workers a request may wait behind the work's own fetches, so a step that a hold depends on keeps its place. */
function timeoutFor({ kind, leaseLeftMs = 0 }: Step, usualMs: number, subrequests: number): number {
  if (kind === "renewal") return Math.max(usualMs, leaseLeftMs);
  if (!hasFewConnections(subrequests)) return usualMs;
  return kind === "retry" ? 3 * usualMs : Math.max(usualMs, leaseLeftMs / 2);
}

/** One step's tries: when each leaves, how long it may take, and whether another follows. */
export class Tries {
  readonly #link: Link;
  readonly #step: Step;
  readonly #treatment: Treatment;
  readonly #timeoutMs: number;
  readonly #account: Account | undefined;
  readonly #isFrugal: boolean;
  /** How long the next try may wait for another request. */
  #pauseMs: number;
  #pausedMs = 0;
  #failures = 0;
  #endsAt: number;
  /** When the step was last sent, if it has been. */
  #sentAt: number | undefined;
  #isLastTry = false;

  constructor(link: Link, step: Step, usualTimeoutMs: number, subrequests: number) {
    this.#link = link;
    this.#step = step;
    this.#treatment = treatmentOf(step);
    this.#timeoutMs = timeoutFor(step, usualTimeoutMs, subrequests);
    this.#account = currentAccount(subrequests);
    this.#isFrugal = subrequests < Infinity;
    // Each call's retries start out quick, so calls that keep ending in one outage would spend all of the subrequests.
    const sharedMs = this.#isFrugal && step.kind === "retry" ? link.health.downForMs / 2 : 0;
    this.#pauseMs = Math.max(step.patienceMs ?? 0, Math.min(sharedMs, LONGEST_SHARED_PAUSE_MS));
    this.#endsAt = this.#treatment.isNeverDropped ? Infinity : now() + this.#pauseMs + this.#lifeMs;
  }

  get #lifeMs(): number {
    return this.#treatment.timeouts * this.#timeoutMs;
  }

  async next(contents: Contents): Promise<Answer> {
    const { signal } = this.#step;
    signal?.throwIfAborted();
    const parcel = this.#parcelOf(contents);
    this.#link.channelFor(this.#account).add(parcel);
    try {
      return await unlessAborted(parcel.answer, signal);
    } finally {
      parcel.leave();
    }
  }

  /** Gives the error that the step ends with, or nothing if it is to be tried again. It throws what is no failure. */
  lastError(cause: unknown): RedisUnavailableError | undefined {
    this.#step.signal?.throwIfAborted();
    // A step that has been sent before may have landed, and must end with that doubt, not with the queue's refusal.
    if (cause instanceof RedisUnavailableError && cause.reason === "slow")
      return this.#sentAt === undefined ? cause : toUnavailable(cause);
    if (isControlFlow(cause) || cause instanceof LockError) throw cause;
    const error = toUnavailable(cause);
    this.#step.onFailure?.(error);
    if (error.reason !== "unreachable") return error;
    this.#link.health.missed(this.#sentAt ?? now());
    this.#pauseMs = backoffMs(this.#pausedMs);
    this.#pausedMs += this.#pauseMs;
    const isOver = ++this.#failures >= this.#treatment.tries || now() + this.#pauseMs >= this.#expiresAt;
    return isOver || this.#isLastTry ? error : undefined;
  }

  /** A try is not worth sending with less than half of its timeout. */
  get #expiresAt(): number {
    return this.#endsAt - this.#timeoutMs / 2;
  }

  #parcelOf(contents: Contents): Parcel {
    const treatment = this.#treatment;
    const dueAt = this.#pauseMs > 0 ? now() + this.#pauseMs : 0;
    const parcel: Parcel = new Parcel(contents, {
      treatment,
      account: this.#account,
      earliestAt: this.#failures > 0 || treatment.isBackground ? dueAt - this.#pauseMs / 2 : 0,
      dueAt,
      expiresAt: this.#expiresAt,
      depart: (sentAt) => this.#depart(sentAt),
    });
    // A proxy's refusal of a large request looks like an outage, and the size may have been another parcel's.
    if (this.#failures > 0 && !this.#isFrugal && parcel.characters > LARGE_CHARACTERS)
      parcel.mostTogether = 1;
    return parcel;
  }

  #depart(sentAt: number): number {
    this.#sentAt = sentAt;
    this.#endsAt = Math.min(this.#endsAt, sentAt + this.#lifeMs);
    // In an outage that other calls have found, a record saves its subrequests for its retries in the background.
    if (this.#failures === 0)
      this.#isLastTry = this.#isFrugal && this.#step.kind === "record" && this.#link.health.isDown;
    this.#step.onSend?.();
    return Math.min(this.#timeoutMs, this.#endsAt - sentAt);
  }
}
