/** The calls that the running code was started inside of, and re-entry into them. */
import { AsyncLocalStorage } from "node:async_hooks";
import type { Client } from "../client/client.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import { CoveredWork } from "../lease/covered-work.js";
import type { Ending } from "../lease/ending.js";
import type { Enter } from "../lease/output.js";
import { describeName, type LockSpec, namesOf, refuseUpgrade } from "../store/spec.js";
import { sharedByCopies } from "../util/copies.js";
import { deferred, ignore, within } from "../util/time.js";
import type { LockRequest } from "./options.js";

/** Every promise keeps the context that it was made in, so a scope that has closed must be let go of. */
interface Link {
  scope?: ReentryScope | undefined;
}

/** Innermost first. */
const enclosing = sharedByCopies("enclosing", new AsyncLocalStorage<Link[]>());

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
  // Not private: the scopes around a call may be of another copy of this class.
  readonly covered: CoveredWork;
  readonly link: Link = { scope: this };
  /** Settles once every nested call that has asked so far has had its turn. */
  #lastTurn: Promise<void> | undefined;
  readonly #callbacks = new Set<Promise<unknown>>();

  constructor(covered: CoveredWork) {
    this.covered = covered;
    covered.onClose = () => {
      this.link.scope = undefined;
    };
  }

  static #open(): ReentryScope[] {
    return (enclosing.getStore() ?? [])
      .flatMap(({ scope }) => scope ?? [])
      .filter((scope) => scope.covered.isOpen);
  }

  /** The innermost scope that still holds any of the wanted names, through a client that `isSame`. */
  static around(wanted: LockSpec, isSame: (client: Client) => boolean): ReentryScope | undefined {
    return ReentryScope.#open().find((scope) => {
      const { client, hold } = scope.covered.active.lifecycle;
      return isSame(client) && namesHeld(hold, wanted).includes(true);
    });
  }

  readonly enter: Enter = (step) =>
    enclosing.run(
      [this, ...ReentryScope.#open()].map((scope) => scope.link),
      step,
    );

  /** Notes a nested `withLock`, for `callbacksEnded`. */
  track<T>(call: Promise<T>): Promise<T> {
    const tracked = call.finally(() => this.#callbacks.delete(tracked));
    this.#callbacks.add(tracked);
    return tracked;
  }

  async callbacksEnded(): Promise<void> {
    while (this.#callbacks.size > 0) await Promise.allSettled(this.#callbacks);
  }

  /** Nested calls share their parent's lease, so only taking turns keeps them from each other. */
  async takeTurn({ spec, waitMs, signal, waitUntil }: LockRequest): Promise<CoveredWork> {
    const parent = this.covered;
    const { active } = parent;
    assertCovers(active.lifecycle.hold, spec);
    signal?.throwIfAborted();
    const before = parent.has("nested") ? this.#lastTurn : undefined;
    const part = parent.open("nested");
    const turn = deferred<void>();
    this.#lastTurn = Promise.all([before, turn.promise]).then(ignore);

    async function close(): Promise<Ending> {
      const lostBefore = active.signal.reason?.reason;
      turn.resolve();
      return { ...(await part.close()), lostBefore };
    }
    const busy = (): never => {
      throw new LockBusyError(`Lock ${describeName(spec.name)} is busy with another nested call.`, 1, {
        lock: spec.name,
      });
    };
    try {
      if (before) await within(before, waitMs, busy, signal);
      active.signal.throwIfAborted();
    } catch (error) {
      await close();
      throw error;
    }
    return new CoveredWork(active, { ...part, close }, waitUntil ?? parent.waitUntil, parent.signal);
  }
}

/** Whether a caller that was told "busy" may have been waiting for a call that it is itself inside of. */
export const isHeldByEnclosingCall = ({ prefix }: Client, spec: LockSpec): boolean =>
  ReentryScope.around(spec, (other) => other.prefix === prefix) !== undefined;
