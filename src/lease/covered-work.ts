import { InvalidArgumentError, LeaseLostError } from "../core/errors.js";
import { keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { refuse } from "../util/input.js";
import { abortedWith, ignore } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import type { Ending } from "./ending.js";

/** One piece of work that relies on a lease. */
export interface Part {
  /** The lease is not renewed while all of its parts are stalled. */
  setStalled(isStalled: boolean): void;
  /** Says how the lease ended if this was its last part, and otherwise how it stands. It never rejects. */
  close(): Promise<Ending>;
}

/** `caller` is a callback, or whoever was handed the lease. `output` is a stream or generator that it returned. */
type PartKind = "caller" | "nested" | "output" | "promise";

/** All the work that one call has under a lease. The call's share of the lease ends with the last part. */
export class CoveredWork {
  readonly active: ActiveLease;
  readonly waitUntil: WaitUntilFunction | undefined;
  readonly #whole: Part;
  readonly #stop: AbortController;
  readonly #parts = new Set<{ kind: PartKind; isStalled: boolean }>();
  readonly #promises = new Set<Promise<unknown>>();
  #isClosed = false;
  /** Called as the last part closes. */
  onClose: () => void = ignore;

  /** `whole` is what all of this work is to the lease, or to the call that it is nested in. */
  constructor(active: ActiveLease, whole: Part, waitUntil?: WaitUntilFunction, outerSignal = active.signal) {
    this.active = active;
    this.waitUntil = waitUntil;
    this.#whole = whole;
    this.#stop = abortedWith(outerSignal);
  }

  /** Aborts when this work should stop: the lease is over, or its output is no longer wanted. */
  get signal(): AbortSignal {
    return this.#stop.signal;
  }

  get isOpen(): boolean {
    return !this.#isClosed && !this.active.isEndedByHolder;
  }

  has(kind: PartKind): boolean {
    for (const part of this.#parts) if (part.kind === kind) return true;
    return false;
  }

  assertHeld(): void {
    this.active.signal.throwIfAborted();
    if (this.#isClosed) throw new LeaseLostError("released");
  }

  cancel(): void {
    this.#stop.abort(new LeaseLostError("released"));
  }

  open(kind: PartKind): Part {
    const part = { kind, isStalled: false };
    const setStalled = (isStalled: boolean): void => {
      if (part.isStalled === isStalled) return;
      part.isStalled = isStalled;
      this.#passOnStall();
    };
    const close = async (): Promise<Ending> => {
      this.#parts.delete(part);
      this.#passOnStall();
      if (this.#parts.size > 0) return { lostBefore: this.active.timer.loss, answer: { is: "ended" } };
      this.#isClosed = true;
      this.onClose();
      const ending = this.#whole.close();
      this.cancel();
      return ending;
    };
    this.#parts.add(part);
    this.#passOnStall();
    let closing: Promise<Ending> | undefined;
    return { setStalled, close: () => (closing ??= close()) };
  }

  holdUntil(work: PromiseLike<unknown>): void {
    if (typeof work?.then !== "function") refuse("holdUntil", "given a promise", work);
    if (!this.isOpen) this.assertHeld();
    const part = this.open("promise");
    const settled = Promise.resolve(work)
      .catch((cause) => this.#reportRejection(cause))
      .finally(() => this.#promises.delete(settled));
    this.#promises.add(settled);
    keepAlive(settled.then(part.close), this.waitUntil);
  }

  /** Runs a holder's own `release` now, or in the background after what it gave to `holdUntil`. */
  releaseBy(release: () => Promise<void>): Promise<void> {
    if (this.#promises.size === 0) return keepAlive(release(), this.waitUntil);
    keepAlive(
      Promise.all(this.#promises).then(() => this.releaseBy(release)),
      this.waitUntil,
    );
    return Promise.resolve();
  }

  #passOnStall(): void {
    if (this.#parts.size === 0) return;
    for (const part of this.#parts) if (!part.isStalled) return void this.#whole.setStalled(false);
    this.#whole.setStalled(true);
  }

  /** Nobody awaits that work, so its failure would otherwise go unseen. */
  #reportRejection(cause: unknown): void {
    const { client, hold } = this.active.lifecycle;
    const error = new InvalidArgumentError("holdUntil", "was given work that failed.", { cause });
    client.emit({ type: "error", name: hold.name, error });
  }
}
