import type { Invocation } from "../core/invocation.js";
import { onePer } from "../util/memo.js";
import { deferred, now, within } from "../util/time.js";

const napsIn = onePer<Invocation, Map<Nap, number>>(() => new Map());

/** A waiter's sleep after one poll. It can be cut short from the moment that the poll is sent. */
export class Nap {
  readonly #woken = deferred<boolean>();

  cutShort(): void {
    this.#woken.resolve(false);
  }

  /**
   * Resolves to whether it slept for all of `ms`. The waiters of an `invocation` wake each other once `leastMs` has
   * passed, so that their polls share a request.
   */
  take(
    ms: number,
    leastMs: number,
    invocation: Invocation | undefined,
    signal?: AbortSignal,
  ): Promise<boolean> {
    const naps = invocation && napsIn(invocation).set(this, now() + leastMs);
    const wakeOthers = (): true => {
      for (const [other, earliestAt] of naps ?? [])
        if (other !== this && earliestAt <= now()) other.cutShort();
      return true;
    };
    return within(this.#woken.promise, ms, wakeOthers, signal).finally(() => naps?.delete(this));
  }
}
