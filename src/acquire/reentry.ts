/** Re-entry without threads: the `withLock` calls that the running code is inside of. */
import { AsyncLocalStorage } from "node:async_hooks";
import type { Client } from "../client.js";
import { InvalidArgumentError, LeaseLostError, LockBusyError } from "../errors.js";
import type { ActiveLease } from "../lease/active-lease.js";
import { lentLeaseOf } from "../lease/lease.js";
import type { Work } from "../lease/types.js";
import { describeName, type LockSpec, namesOf, refuseUpgrade } from "../store/spec.js";
import { ignore, within } from "../util/time.js";
import type { LockRequest } from "./options.js";

const current = new AsyncLocalStorage<ReentryScope>();

function namesHeld(held: LockSpec, wanted: LockSpec): boolean[] {
  const heldNames = namesOf(held.name);
  return namesOf(wanted.name).map((name) => held.space === wanted.space && heldNames.includes(name));
}

/** Re-entry never waits for more than is held: two callers that both did so would deadlock. */
export function assertCovers(held: LockSpec, wanted: LockSpec): void {
  if (namesHeld(held, wanted).includes(false)) {
    throw new InvalidArgumentError(
      "name",
      "goes beyond the lease that it re-enters. Take all names at once.",
    );
  }
  if (wanted.limit !== held.limit || wanted.permits > held.permits) {
    throw new InvalidArgumentError(
      "permits",
      "must fit within the lease that it re-enters, under the same `limit`.",
    );
  }
  if (wanted.mode === "write" && held.mode === "read") refuseUpgrade();
}

export class ReentryScope {
  readonly #active: ActiveLease;
  readonly #parent = current.getStore();
  #isOpen = true;
  #children = 0;
  /** Settles once every child that has asked so far has ended. */
  #lastTurn: Promise<unknown> = Promise.resolve();

  constructor(active: ActiveLease) {
    this.#active = active;
  }

  /** The innermost scope of this client that still holds any of the wanted names. */
  static around({ store }: Client, wanted: LockSpec): ReentryScope | undefined {
    for (let scope = current.getStore(); scope; scope = scope.#parent) {
      const { client, hold } = scope.#active.lifecycle;
      const isLive = scope.#isOpen && !scope.#active.stopped.aborted;
      if (isLive && client.store === store && namesHeld(hold, wanted).includes(true)) return scope;
    }
    return undefined;
  }

  get hasChildren(): boolean {
    return this.#children > 0;
  }

  /** Runs `work` inside this scope, and ends only after the children that it started. */
  async run<T>(work: () => T | PromiseLike<T>): Promise<T> {
    try {
      return await current.run(this, work);
    } finally {
      while (this.hasChildren) await this.#lastTurn;
      this.#isOpen = false;
    }
  }

  /** Children share their parent's lease, so only taking turns keeps them from each other. */
  async takeTurn<T>({ spec, waitMs, signal }: LockRequest, work: Work<T>): Promise<T> {
    const active = this.#active;
    assertCovers(active.lifecycle.hold, spec);
    signal?.throwIfAborted();
    const busy = (): never => {
      throw new LockBusyError(`Lock ${describeName(spec.name)} is busy with another nested call.`, 1);
    };
    async function runChild(): Promise<T> {
      active.assertHeld();
      const result = await work(lentLeaseOf(active, spec.name));
      const { signal } = active.timer;
      if (signal.aborted) throw new LeaseLostError(signal.reason.reason, { result });
      return result;
    }
    const before = this.#lastTurn;
    const turn = (this.#children++ > 0 ? within(before, waitMs, busy, signal) : before)
      .then(() => new ReentryScope(active).run(runChild))
      .finally(() => this.#children--);
    this.#lastTurn = Promise.all([before, turn.then(ignore, ignore)]);
    return turn;
  }
}
