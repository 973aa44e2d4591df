/**
 * Callers that share memory wait for an exclusive lock in memory, so that only the first of them asks Redis. This
 * saves requests and decides nothing: whoever leaves a line, for whatever reason, still has to be granted by Redis.
 */
import { backgroundTimer } from "../util/time.js";

/** A caller as the lines of its names see it. */
export interface Standing {
  /** Rises with each arrival. */
  readonly order: number;
  readonly isHolding: boolean;
  /** How long the line may stand behind this caller's hold before Redis is asked whether it is still a hold. */
  trustedMs(): number;
  /** Its wait in this line is over. With `isDoubting`, it must ask Redis although a holder is ahead of it. */
  stepUp(isDoubting: boolean): void;
}

/** The callers of one name. */
export class Line<Caller extends Standing> {
  /** Those that hold the name, or are asking Redis for it. */
  readonly ahead = new Set<Caller>();
  /** In order of arrival. */
  readonly waiting: Caller[] = [];
  readonly #onEmpty: () => void;
  #stopTrusting: (() => void) | undefined;

  constructor(onEmpty: () => void) {
    this.#onEmpty = onEmpty;
  }

  /** Only an earlier caller keeps another waiting, so no two callers can wait for each other. */
  holdsUp({ order }: Caller): boolean {
    for (const caller of this.ahead) if (caller.order < order) return true;
    return false;
  }

  addWaiting(caller: Caller): void {
    this.waiting.splice(this.waiting.findLastIndex(({ order }) => order < caller.order) + 1, 0, caller);
    this.watchHolder();
  }

  remove(caller: Caller): void {
    const at = this.ahead.delete(caller) ? -1 : this.waiting.indexOf(caller);
    if (at >= 0) this.waiting.splice(at, 1);
    else this.#distrust();
    for (let [first] = this.waiting; first && !this.holdsUp(first); [first] = this.waiting) {
      this.waiting.shift();
      first.stepUp(false);
    }
    this.watchHolder();
    if (this.ahead.size + this.waiting.length === 0) this.#onEmpty();
  }

  /** A holder may have hung or been forced out, which only a waiter that asks Redis can see and report. */
  watchHolder(): void {
    const [holder] = this.ahead;
    if (!holder?.isHolding || this.ahead.size > 1 || this.waiting.length === 0) return void this.#distrust();
    if (this.#stopTrusting || holder.trustedMs() === Infinity) return;
    this.#stopTrusting = backgroundTimer(holder.trustedMs(), () => {
      this.#distrust();
      this.waiting.shift()?.stepUp(true);
    });
  }

  #distrust(): void {
    this.#stopTrusting?.();
    this.#stopTrusting = undefined;
  }
}
