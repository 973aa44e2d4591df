/** The calls that take a lock: `acquire`, `withLock` and `resume`. */
import { LeaseLostError, LockBusyError } from "../errors.js";
import type { Backend } from "./backend.js";
import { queueFor, reenter, resume } from "./contenders.js";
import { describeName, type Grant, type Hold } from "./hold.js";
import { Holding } from "./holding.js";
import { holdingBehind, leaseOf, lentLeaseOf } from "./lease.js";
import { assertCovers, type LockRequest } from "./options.js";
import { startHeartbeat } from "./renewal.js";
import { Scope } from "./scope.js";
import { runSection } from "./section.js";
import type { Lease } from "./types.js";

export type Work<T> = (lease: Lease) => T | PromiseLike<T>;

export function grantFor(backend: Backend, request: LockRequest, outer?: Hold): Promise<Grant> {
  if (request.fair) backend.refuseQuorum("fair");
  if (request.want.limit) backend.refuseQuorum("limit");
  if (!outer) return backend.contend(request, (db, id) => queueFor(db, request, id));
  assertCovers(outer, request.want);
  return backend.contend(request, (db, id) => reenter(db, outer, request.want, id));
}

export function grantForTicket(
  backend: Backend,
  ticket: Hold,
  terms: Pick<LockRequest, "signal" | "sharedId">,
): Promise<Grant> {
  return backend.contend({ ...terms, want: ticket, waitMs: 0 }, (db, id) => resume(db, ticket, id));
}

export async function startHolding(
  backend: Backend,
  grant: Grant,
  request: Pick<LockRequest, "heartbeat" | "maxHoldMs">,
  outer?: Holding,
): Promise<Holding> {
  const holding = new Holding(backend, grant, outer);
  await startHeartbeat(holding, request);
  return holding;
}

async function take(backend: Backend, request: LockRequest): Promise<Holding> {
  const outer = request.reenter === undefined ? undefined : holdingBehind(request.reenter, backend);
  outer?.assertHeld();
  const grant = await grantFor(backend, request, outer?.hold);
  // If the outer lease ended meanwhile, the new hold lives on in Redis under a tenure of its own.
  return startHolding(backend, grant, request, outer?.tenure.signal.aborted ? undefined : outer);
}

export async function acquire(backend: Backend, request: LockRequest): Promise<Lease> {
  const { name } = request.want;
  if (request.reenter === undefined && Scope.around(backend, request.want)) {
    backend.emit({ type: "busy", name, waitedMs: 0 });
    const advice = "Pass its lease as `reenter`, or use withLock.";
    throw new LockBusyError(`Lock ${describeName(name)} is held by the enclosing withLock. ${advice}`, 1);
  }
  return leaseOf(await take(backend, request), request);
}

export function runHolding<T>(
  holding: Holding,
  request: Pick<LockRequest, "want" | "waitUntil">,
  work: Work<T>,
): Promise<T> {
  return runSection(holding, () => Scope.run(holding, () => work(leaseOf(holding, request))));
}

export async function withLock<T>(backend: Backend, request: LockRequest, work: Work<T>): Promise<T> {
  const scope = request.reenter === undefined && Scope.around(backend, request.want);
  if (!scope) return runHolding(await take(backend, request), request, work);

  const { holding } = scope;
  assertCovers(holding.hold, request.want);
  return scope.takeTurn(request, async () => {
    holding.assertHeld();
    const result = await work(lentLeaseOf(holding, request.want.name));
    const { signal } = holding.tenure;
    if (signal.aborted) throw new LeaseLostError(signal.reason.reason, { result });
    return result;
  });
}
