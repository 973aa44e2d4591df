/**
 * An `AbortController` that costs little until it is looked at. Every lease ends by aborting, and a real signal and
 * an error with its stack would be a third of its CPU. So each is made only for someone who asks for it.
 */
export class Stop<Reason> {
  readonly #listeners = new Set<() => void>();
  #makeReason: (() => Reason) | undefined;
  #reason: Reason | undefined;
  #controller: AbortController | undefined;
  #leaveParent: (() => void) | undefined;

  /** It aborts with its `parent` too. */
  constructor(parent?: Stop<Reason>) {
    this.#leaveParent = parent?.onAbort(() => this.abort(() => parent.reason as Reason));
  }

  get aborted(): boolean {
    return this.#makeReason !== undefined;
  }

  get reason(): Reason | undefined {
    this.#reason ??= this.#makeReason?.();
    return this.#reason;
  }

  get signal(): AbortSignal {
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.aborted) this.#controller.abort(this.reason);
    }
    return this.#controller.signal;
  }

  throwIfAborted(): void {
    if (this.aborted) throw this.reason;
  }

  /** Calls `listener` at once if it has aborted already. Returns the function that removes it. */
  onAbort(listener: () => void): () => void {
    if (this.aborted) listener();
    else this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  abort(makeReason: () => Reason): void {
    if (this.aborted) return;
    this.#makeReason = makeReason;
    this.#leaveParent?.();
    this.#controller?.abort(this.reason);
    for (const listener of this.#listeners) listener();
    this.#listeners.clear();
  }
}

const SIGNAL_OF = Symbol("signal");

/** One getter for all. A getter of an object's own would keep all that it refers to alive until a full collection. */
const LAZY_SIGNAL = {
  enumerable: true,
  configurable: true,
  get(this: { [SIGNAL_OF](): AbortSignal }): AbortSignal {
    return this[SIGNAL_OF]();
  },
};

/** Gives `target` a `signal` that is not made until it is read. */
export function withLazySignal<T extends object>(
  target: T,
  signalOf: () => AbortSignal,
): T & { readonly signal: AbortSignal } {
  Object.defineProperty(target, SIGNAL_OF, { value: signalOf });
  return Object.defineProperty(target, "signal", LAZY_SIGNAL) as T & { signal: AbortSignal };
}
