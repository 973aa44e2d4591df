/** The calls that take a lock: `acquire` and `withLock`. */

import type { Client } from "../client/client.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import type { ActiveLease } from "../lease/active-lease.js";
import type { CoveredWork } from "../lease/covered-work.js";
import { assertReleased } from "../lease/ending.js";
import { leaseOf, lentLeaseOf, workBehind } from "../lease/lease.js";
import { keep, run } from "../lease/run.js";
import { ran } from "../lease/streams.js";
import type { Lease, Work } from "../lease/types.js";
import type { Grant, Hold } from "../store/hold.js";
import type { Way } from "../store/lock-store.js";
import { refuse } from "../util/input.js";
import { waitForGrant } from "./attempt.js";
import type { LockRequest } from "./options.js";
import { Place } from "./place.js";
import { assertCovers, isHeldByEnclosingCall, takeTurn, workAround } from "./reentry.js";

export function grantFor(client: Client, request: LockRequest, outer?: Hold, place?: Place): Promise<Grant> {
  const { spec, label, fair } = request;
  if (outer) assertCovers(outer, spec);
  const way: Way = outer ? { by: "reentry", spec, outer } : { by: "queue", spec, label, fair };
  return waitForGrant(client, request, {
    spans: outer,
    canStartOver: !outer,
    place,
    ask: async (attempt, poll) => client.store.try(way, attempt, poll),
  });
}

function outerLease({ store }: Client, reenter: Lease): ActiveLease {
  const outer = workBehind(reenter);
  if (outer?.active.client.store !== store)
    refuse("reenter", "true, false or a lease from this client", reenter);
  outer.assertHeld();
  return outer.active;
}

async function take(client: Client, request: LockRequest): Promise<CoveredWork> {
  const outer = typeof request.reenter === "boolean" ? undefined : outerLease(client, request.reenter);
  const place = outer ? undefined : Place.for(client, request);
  try {
    const covered = await keep(client, await grantFor(client, request, outer?.hold, place), request, {
      outer,
    });
    place?.hold(covered.active);
    return covered;
  } catch (error) {
    place?.leave();
    if (
      error instanceof LockBusyError &&
      error !== request.signal?.reason &&
      isHeldByEnclosingCall(client, request.spec)
    ) {
      error.message +=
        " An enclosing call holds it. To share that hold, pass `reenter: true` on the same client.";
    }
    throw error;
  }
}

const workToReenter = (client: Client, { reenter, spec }: LockRequest): CoveredWork | undefined =>
  reenter === true ? workAround(spec, ({ store }) => store === client.store) : undefined;

export async function acquire(client: Client, request: LockRequest): Promise<Lease> {
  const { name } = request.spec;
  const parent = workToReenter(client, request);
  if (!parent) return leaseOf(await take(client, request), name);
  if (parent.isSealed) {
    throw new InvalidArgumentError(
      "reenter",
      "would give a lease that can outlast the enclosing transaction. Use `withLock`.",
    );
  }
  const turn = await takeTurn(parent, request);
  return lentLeaseOf(turn, name, async () => assertReleased(await turn.leave()));
}

export async function withLock<T>(client: Client, request: LockRequest, work: Work<T>): Promise<T> {
  const { name } = request.spec;
  const parent = workToReenter(client, request);
  if (!parent) {
    const covered = await take(client, request);
    return run(covered, { work: () => work(leaseOf(covered, name)), awaitsEnding: request.awaitsRelease });
  }
  const { calls } = parent.nested;
  const call: Promise<T> = takeTurn(parent, request)
    .then((turn) => run(turn, { work: () => work(lentLeaseOf(turn, name)) }))
    .finally(() => calls.delete(call));
  calls.add(call);
  return call;
}

export type TryResult<T> = { status: "ran"; value: T } | { status: "busy" };

export async function tryWithLock<T>(
  client: Client,
  request: LockRequest,
  work: Work<T>,
): Promise<TryResult<T>> {
  let hasEntered = false;
  function enter(lease: Lease): T | PromiseLike<T> {
    hasEntered = true;
    return work(lease);
  }
  try {
    return ran(await withLock(client, request, enter));
  } catch (error) {
    if (hasEntered || !(error instanceof LockBusyError) || error === request.signal?.reason) throw error;
    return { status: "busy" };
  }
}
