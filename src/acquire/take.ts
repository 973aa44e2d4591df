/** The calls that take a lock: `acquire`, `withLock` and `resume`. */
import type { Client } from "../client/client.js";
import { LockBusyError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import type { ActiveLease } from "../lease/active-lease.js";
import type { CoveredWork } from "../lease/covered-work.js";
import { assertReleased, outcomeOf } from "../lease/ending.js";
import { keep } from "../lease/keep.js";
import { leaseOf, lentLeaseOf, workBehind } from "../lease/lease.js";
import { coverOutput } from "../lease/streams.js";
import type { Lease, Work } from "../lease/types.js";
import type { Grant, Hold } from "../store/hold.js";
import type { Way } from "../store/lock-store.js";
import { refuse } from "../util/input.js";
import { waitForGrant } from "./attempt.js";
import type { LockRequest } from "./options.js";
import { assertCovers, isHeldByEnclosingCall, ReentryScope } from "./reentry.js";
import { joinLine, type Line } from "./same-tick.js";

export function grantFor(client: Client, request: LockRequest, outer?: Hold, line?: Line): Promise<Grant> {
  const { spec, label, fair } = request;
  if (outer) assertCovers(outer, spec);
  const way: Way = outer ? { by: "reentry", spec, outer } : { by: "queue", spec, label, fair };
  return waitForGrant(client, request, {
    spans: outer,
    canStartOver: !outer,
    line,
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
  const outer = workBehind(reenter);
  if (outer?.active.lifecycle.client.store !== store)
    refuse("reenter", "true, false or a lease from this client", reenter);
  outer.assertHeld();
  return outer.active;
}

async function take(client: Client, request: LockRequest): Promise<CoveredWork> {
  const outer = typeof request.reenter === "boolean" ? undefined : outerLease(client, request.reenter);
  const line = outer ? undefined : joinLine(client.store, request);
  try {
    const covered = await keep(
      client,
      await grantFor(client, request, outer?.lifecycle.hold, line),
      request,
      { outer },
    );
    if (line) covered.active.whenOver().then(line.leave);
    return covered;
  } catch (error) {
    line?.leave();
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

const scopeToReenter = (client: Client, { reenter, spec }: LockRequest): ReentryScope | undefined =>
  reenter === true ? ReentryScope.around(spec, ({ store }) => store === client.store) : undefined;

async function runUnder<T>(covered: CoveredWork, lease: Lease, work: Work<T>): Promise<T> {
  const scope = new ReentryScope(covered);
  const caller = covered.open("caller");
  const run = async (): Promise<T> => (await coverOutput(await work(lease), covered, scope.enter)) as T;
  const [result] = await Promise.allSettled([scope.enter(run)]);
  // Work that goes on after the answer may be waiting for that answer to be read.
  if (!covered.has("output") && !covered.has("promise")) await scope.callbacksEnded();
  return outcomeOf(result, await caller.close());
}

function handOver(covered: CoveredWork, name: LockName): Lease {
  covered.open("caller");
  return leaseOf(covered, name);
}

export async function acquire(client: Client, request: LockRequest): Promise<Lease> {
  const { name } = request.spec;
  const scope = scopeToReenter(client, request);
  if (!scope) return handOver(await take(client, request), name);
  const turn = await scope.takeTurn(request);
  const caller = turn.open("caller");
  return lentLeaseOf(turn, name, async () => assertReleased(await caller.close()));
}

export async function withLock<T>(client: Client, request: LockRequest, work: Work<T>): Promise<T> {
  const { name } = request.spec;
  const scope = scopeToReenter(client, request);
  if (scope)
    return scope.track(scope.takeTurn(request).then((turn) => runUnder(turn, lentLeaseOf(turn, name), work)));
  const covered = await take(client, request);
  return runUnder(covered, leaseOf(covered, name), work);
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
    return { status: "ran", value: await withLock(client, request, enter) };
  } catch (error) {
    if (hasEntered || !(error instanceof LockBusyError) || error === request.signal?.reason) throw error;
    return { status: "busy" };
  }
}

export async function resume<T>(
  client: Client,
  ticket: Hold,
  request: LockRequest,
  work?: Work<T>,
): Promise<T | Lease> {
  const covered = await keep(client, await grantForTicket(client, ticket, request.signal), request);
  return work ? runUnder(covered, leaseOf(covered, ticket.name), work) : handOver(covered, ticket.name);
}
