/** The calls that take a lock: `acquire`, `withLock` and `resume`. */
import type { Client } from "../client.js";
import { LockBusyError } from "../errors.js";
import { ActiveLease } from "../lease/active-lease.js";
import { outcomeOf } from "../lease/ending.js";
import { activeBehind, leaseOf } from "../lease/lease.js";
import { startRenewal } from "../lease/renewal.js";
import type { Lease, Work } from "../lease/types.js";
import type { Grant, Hold } from "../store/hold.js";
import type { Way } from "../store/lock-store.js";
import { describeName } from "../store/spec.js";
import { refuse } from "../util/input.js";
import { waitForGrant } from "./attempt.js";
import type { LockRequest } from "./options.js";
import { assertCovers, ReentryScope } from "./reentry.js";

export function grantFor(client: Client, request: LockRequest, outer?: Hold): Promise<Grant> {
  const { spec, label, fair } = request;
  if (outer) assertCovers(outer, spec);
  const way: Way = outer ? { by: "reentry", spec, outer } : { by: "queue", spec, label, fair };
  return waitForGrant(client, request, {
    spans: outer,
    canStartOver: !outer,
    ask: async (attempt, poll) => client.store.try(way, attempt, poll),
  });
}

export function grantForTicket(client: Client, spec: Hold, signal?: AbortSignal): Promise<Grant> {
  return waitForGrant(
    client,
    { spec, waitMs: 0, signal },
    {
      canStartOver: false,
      ask: async (attempt, poll) => client.store.try({ by: "ticket", spec }, attempt, poll),
    },
  );
}

function outerLease({ store }: Client, reenter: Lease): ActiveLease {
  const outer = activeBehind(reenter);
  if (outer?.lifecycle.client.store !== store) refuse("reenter", "a lease from this client", reenter);
  outer.assertHeld();
  return outer;
}

async function take(client: Client, request: LockRequest): Promise<ActiveLease> {
  const outer = request.reenter === undefined ? undefined : outerLease(client, request.reenter);
  const grant = await grantFor(client, request, outer?.lifecycle.hold);
  // If the outer lease ended meanwhile, the new hold lives on in Redis under a timer of its own.
  const outerTimer = outer?.timer.signal.aborted ? undefined : outer?.timer;
  return startRenewal(new ActiveLease(client, grant, outerTimer), request);
}

async function runUnder<T>(active: ActiveLease, { spec, waitUntil }: LockRequest, work: Work<T>): Promise<T> {
  const scope = new ReentryScope(active);
  const lease = leaseOf(active, spec.name, waitUntil, () => scope.hasChildren);
  const [result] = await Promise.allSettled([scope.run(() => work(lease))]);
  return outcomeOf(result, await active.end());
}

export async function acquire(client: Client, request: LockRequest): Promise<Lease> {
  const { name } = request.spec;
  if (request.reenter === undefined && ReentryScope.around(client, request.spec)) {
    client.emit({ type: "busy", name, waitedMs: 0 });
    const advice = "Pass its lease as `reenter`, or use withLock.";
    throw new LockBusyError(`Lock ${describeName(name)} is held by the enclosing withLock. ${advice}`, 1);
  }
  return leaseOf(await take(client, request), name, request.waitUntil);
}

export async function withLock<T>(client: Client, request: LockRequest, work: Work<T>): Promise<T> {
  const scope = request.reenter === undefined && ReentryScope.around(client, request.spec);
  return scope ? scope.takeTurn(request, work) : runUnder(await take(client, request), request, work);
}

export async function resume<T>(
  client: Client,
  ticket: Hold,
  request: LockRequest,
  work?: Work<T>,
): Promise<T | Lease> {
  const grant = await grantForTicket(client, ticket, request.signal);
  const active = await startRenewal(new ActiveLease(client, grant), request);
  return work ? runUnder(active, request, work) : leaseOf(active, ticket.name, request.waitUntil);
}
