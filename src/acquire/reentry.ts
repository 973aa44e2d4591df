/** Re-entry into the calls that the running code was started inside of. */
import type { Client } from "../client/client.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import { CoveredWork, enclosingWork } from "../lease/covered-work.js";
import type { Ending } from "../lease/ending.js";
import { describeName, type LockSpec, namesOf, refuseUpgrade } from "../store/spec.js";
import { deferred, ignore, within } from "../util/time.js";
import type { LockRequest } from "./options.js";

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

/** The innermost work that still holds any of the wanted names, through a client that `isSame`. */
export const workAround = (wanted: LockSpec, isSame: (client: Client) => boolean): CoveredWork | undefined =>
  enclosingWork().find(
    ({ active }) => isSame(active.client) && namesHeld(active.hold, wanted).includes(true),
  );

/** Whether a caller that was told "busy" may have been waiting for a call that it is itself inside of. */
export const isHeldByEnclosingCall = ({ prefix }: Client, spec: LockSpec): boolean =>
  workAround(spec, (other) => other.prefix === prefix) !== undefined;

/** Nested calls share their parent's lease, so only taking turns keeps them from each other. */
export async function takeTurn(
  parent: CoveredWork,
  { spec, waitMs, signal, waitUntil = parent.waitUntil }: LockRequest,
): Promise<CoveredWork> {
  const { active, nested } = parent;
  assertCovers(active.hold, spec);
  signal?.throwIfAborted();
  const before = parent.has("nested") ? nested.lastTurn : undefined;
  const part = parent.open("nested");
  const turn = deferred<void>();
  nested.lastTurn = Promise.all([before, turn.promise]).then(ignore);

  async function end(): Promise<Ending> {
    const lostBefore = active.over.reason?.reason;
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
    active.over.throwIfAborted();
  } catch (error) {
    await end();
    throw error;
  }
  return new CoveredWork(active, { setStalled: part.setStalled, end }, waitUntil, parent.stop);
}
