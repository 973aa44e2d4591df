import { keepAlive } from "../core/platform.js";
import { backgroundTimer, deferred, ignore, unlessAborted } from "../util/time.js";
import type { CoveredWork, Part } from "./covered-work.js";
import { type Ending, outcomeOf } from "./ending.js";

/** Runs a step of the source in the context of the callback that made it. */
export type Enter = <T>(step: () => T) => T;

/** A source that a callback returned. It keeps the lease until it ends, fails or is cancelled. */
export class Output {
  readonly #covered: CoveredWork;
  readonly #enter: Enter;
  readonly #part: Part;
  readonly #lost = new AbortController();
  readonly #closed = deferred<Ending>();
  #isClosing = false;
  #cleanUp: Promise<unknown> | undefined;
  #cancelStallTimer: () => void = ignore;

  /** `stopSource` is called if the lease is lost on the way. */
  constructor(covered: CoveredWork, enter: Enter, stopSource: (reason: unknown) => Promise<unknown>) {
    this.#covered = covered;
    this.#enter = enter;
    this.#part = covered.open("output");
    keepAlive(this.#closed.promise, covered.waitUntil);
    const { signal, timer } = covered.active;
    const onOver = (): void => {
      // A holder that releases or hands off by itself means the rest to go unprotected.
      if (timer.loss && !this.#isClosing) {
        this.#lost.abort(signal.reason);
        stopSource(signal.reason).catch(ignore);
      }
      this.#close();
    };
    signal.addEventListener("abort", onOver);
    this.#closed.promise.then(() => signal.removeEventListener("abort", onOver));
    if (signal.aborted) onOver();
    else this.#awaitReader();
  }

  /** Takes one step. The last one settles only once the lock is released, so that its reader can take it at once. */
  async next<R extends { done?: boolean }>(step: () => Promise<R>): Promise<R> {
    this.#lost.signal.throwIfAborted();
    this.#cancelStallTimer();
    this.#part.setStalled(false);
    const [result] = await Promise.allSettled([unlessAborted(this.#enter(step), this.#lost.signal)]);
    if (result.status === "rejected" || result.value.done) return outcomeOf(result, await this.#close());
    this.#awaitReader();
    return result.value;
  }

  /** Tells the work that its reader has gone, unless it had ended anyway. */
  abort(): void {
    if (!this.#isClosing) this.#covered.cancel();
  }

  /** The same, and closes once the source has cleaned up. */
  async cancel(cleanUp: () => Promise<unknown>): Promise<void> {
    this.#cleanUp = this.#enter(cleanUp).catch(ignore);
    this.abort();
    await this.#close();
  }

  #awaitReader(): void {
    this.#cancelStallTimer();
    if (this.#isClosing) return;
    const { ttlMs } = this.#covered.active.lifecycle.hold;
    this.#cancelStallTimer = backgroundTimer(ttlMs / 2, () => this.#part.setStalled(true));
  }

  #close(): Promise<Ending> {
    if (!this.#isClosing) {
      this.#isClosing = true;
      this.#cancelStallTimer();
      Promise.resolve(this.#cleanUp).then(this.#part.close).then(this.#closed.resolve);
    }
    return this.#closed.promise;
  }
}
