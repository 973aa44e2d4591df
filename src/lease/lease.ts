/** The `Lease` that users see. */
import { InvalidArgumentError } from "../errors.js";
import type { LockName } from "../events.js";
import { keepAlive, type WaitUntilFunction } from "../platform.js";
import { readTtl, refuseShared } from "../store/spec.js";
import { readOptions } from "../util/input.js";
import type { ActiveLease } from "./active-lease.js";
import type { Lease } from "./types.js";

// Kept beside the lease and not on it, so that logging a lease cannot show its hold id.
const activeLeases = new WeakMap<Lease, ActiveLease>();

export const activeBehind = (lease: Lease): ActiveLease | undefined => activeLeases.get(lease);

function publish(
  active: ActiveLease,
  name: LockName,
  own: Pick<Lease, "release" | "downgrade" | "handOff">,
): Lease {
  const { token, ttlMs } = active.lifecycle.hold;
  const lease: Lease = {
    name,
    token,
    signal: active.timer.signal,
    remainingMs: () => (active.stopped.aborted ? 0 : active.timer.remainingMs()),
    async checkpoint(ttl = ttlMs) {
      await active.extend({ ttlMs: readTtl(ttl) });
    },
    ...own,
    [Symbol.asyncDispose]: own.release,
  };
  activeLeases.set(lease, active);
  return lease;
}

/** While `isLent()`, nested calls rely on the hold as it is. */
export function leaseOf(
  active: ActiveLease,
  name: LockName,
  waitUntil?: WaitUntilFunction,
  isLent = () => false,
): Lease {
  return publish(active, name, {
    release: () => keepAlive(active.release(), waitUntil),
    downgrade: async () => (isLent() ? refuseShared() : active.downgrade()),
    async handOff(options) {
      const { ttl = active.lifecycle.hold.ttlMs } = readOptions(options, ["ttl"]);
      return isLent() ? refuseShared() : active.handOff(readTtl(ttl));
    },
  });
}

/** A lease that may extend the hold, but not end or weaken it. */
export function lentLeaseOf(active: ActiveLease, name: LockName): Lease {
  const refused = async (): Promise<never> => {
    throw new InvalidArgumentError("lease", "is a nested call's or a guard's, so it can only be extended.");
  };
  return publish(active, name, { release: async () => {}, downgrade: refused, handOff: refused });
}
