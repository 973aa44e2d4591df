/** Re-entry without threads: the `withLock` calls that the running code is inside of. */
import { AsyncLocalStorage } from "node:async_hooks";
import { LockBusyError } from "../errors.js";
import { ignore, within } from "../util/time.js";
import type { Backend } from "./backend.js";
import { describeName, overlaps, type Want } from "./hold.js";
import type { Holding } from "./holding.js";
import type { LockRequest } from "./options.js";

const current = new AsyncLocalStorage<Scope>();

export class Scope {
  readonly holding: Holding;
  readonly #parent = current.getStore();
  #isOpen = true;
  #children = 0;
  /** Settles once every child that has asked so far has ended. */
  #lastTurn: Promise<unknown> = Promise.resolve();

  private constructor(holding: Holding) {
    this.holding = holding;
  }

  /** Runs `work` inside a scope of `holding`, and ends only after the children that it started. */
  static async run<T>(holding: Holding, work: () => T | PromiseLike<T>): Promise<T> {
    const scope = new Scope(holding);
    try {
      return await current.run(scope, work);
    } finally {
      while (scope.#children > 0) await scope.#lastTurn;
      scope.#isOpen = false;
    }
  }

  /** The innermost scope of this client that still holds any of the wanted names. */
  static around(backend: Backend, want: Want): Scope | undefined {
    for (let scope = current.getStore(); scope; scope = scope.#parent) {
      const { holding } = scope;
      const isLive = scope.#isOpen && !holding.ended.aborted;
      if (isLive && holding.backend === backend && overlaps(holding.hold, want)) return scope;
    }
    return undefined;
  }

  /** Children share their parent's lease, so only taking turns keeps them from each other. */
  async takeTurn<T>({ want, waitMs, signal }: LockRequest, work: () => T | PromiseLike<T>): Promise<T> {
    signal?.throwIfAborted();
    const busy = (): never => {
      throw new LockBusyError(`Lock ${describeName(want.name)} is busy with another nested call.`, 1);
    };
    const before = this.#lastTurn;
    this.holding.nested++;
    const turn = (this.#children++ > 0 ? within(before, waitMs, busy, signal) : before)
      .then(() => Scope.run(this.holding, work))
      .finally(() => {
        this.#children--;
        this.holding.nested--;
      });
    this.#lastTurn = Promise.all([before, turn.then(ignore, ignore)]);
    return turn;
  }
}
