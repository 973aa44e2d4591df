import { keepAlive } from "../core/platform.js";
import { backgroundTimer, deferred, ignore, now } from "../util/time.js";
import type { CoveredWork, Failure, Part } from "./covered-work.js";
import type { Ending } from "./ending.js";

/** A stream or generator that a callback returned, as a part of its work. */
export class Output {
  readonly #covered: CoveredWork;
  readonly #part: Part;
  readonly #closed = deferred<Ending>();
  #isClosing = false;
  /** When the source began to wait for its reader. Absent while the source is working. */
  #idleSince: number | undefined = now();
  #cancelTimer: () => void = ignore;

  /** If the lease is lost, `onLoss` must stop the source and close this output. */
  constructor(covered: CoveredWork, onLoss: (error: unknown) => void) {
    this.#covered = covered;
    this.#part = covered.open("output");
    keepAlive(this.#closed.promise, covered.waitUntil);
    const { active } = covered;
    const onOver = (): void => {
      // If the holder itself released or handed off, the rest of the output goes on without the lease.
      if (active.loss && !this.#isClosing) onLoss(active.over.reason);
      else this.close();
    };
    // Not at once, since `onLoss` needs this object.
    if (active.isOver) Promise.resolve().then(onOver);
    else this.#closed.promise.then(active.over.onAbort(onOver));
    this.#watchReader();
  }

  get isClosing(): boolean {
    return this.#isClosing;
  }

  /** Whether its reader has taken nothing for half a lease. */
  get isNeglected(): boolean {
    return now() - (this.#idleSince ?? Infinity) >= this.#covered.active.hold.ttlMs / 2;
  }

  /** Says whether the source is working, or is waiting for its reader. */
  setBusy(isBusy: boolean): void {
    this.#idleSince = isBusy ? undefined : now();
    this.#part.setStalled(false);
  }

  /** Ends this part after `cleanUp`, once, and says how the lease stands then. */
  close(failure?: Failure, cleanUp?: Promise<unknown>): Promise<Ending> {
    if (!this.#isClosing) {
      this.#isClosing = true;
      this.#cancelTimer();
      Promise.resolve(cleanUp)
        .then(() => this.#part.close(failure))
        .then(this.#closed.resolve);
    }
    return this.#closed.promise;
  }

  /** A reader has a whole `ttl` for each item, and a sixth more in which renewals can start again. */
  #watchReader(): void {
    const { deadline, hold } = this.#covered.active;
    const hasHadItsTime = deadline.at >= (this.#idleSince ?? Infinity) + (hold.ttlMs * 7) / 6;
    this.#part.setStalled(this.isNeglected && hasHadItsTime);
    this.#cancelTimer = backgroundTimer(hold.ttlMs / 4, () => this.#watchReader());
  }
}
