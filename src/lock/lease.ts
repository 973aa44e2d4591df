import { InvalidArgumentError } from "../errors.js";
import type { LockName } from "../events.js";
import { keepAlive } from "../platform.js";
import { readOptions, refuse } from "../util/input.js";
import type { Backend } from "./backend.js";
import type { Holding } from "./holding.js";
import { type LockRequest, readTtl } from "./options.js";
import type { Lease } from "./types.js";

// Kept beside the lease and not on it, so that logging a lease cannot show its hold id.
const holdings = new WeakMap<Lease, Holding>();

function publish(
  holding: Holding,
  name: LockName,
  own: Pick<Lease, "release" | "downgrade" | "handOff">,
): Lease {
  const { tenure, hold } = holding;
  const lease: Lease = {
    name,
    token: hold.token,
    signal: tenure.signal,
    remainingMs: () => (holding.ended.aborted ? 0 : tenure.remainingMs()),
    async checkpoint(ttl = hold.ttlMs) {
      await holding.extend({ ttlMs: readTtl(ttl) });
    },
    ...own,
    [Symbol.asyncDispose]: own.release,
  };
  holdings.set(lease, holding);
  return lease;
}

export function leaseOf(
  holding: Holding,
  { want, waitUntil }: Pick<LockRequest, "want" | "waitUntil">,
): Lease {
  return publish(holding, want.name, {
    release: () => keepAlive(holding.release(), waitUntil),
    downgrade: () => holding.downgrade(),
    async handOff(options) {
      const { ttl = holding.hold.ttlMs } = readOptions(options, ["ttl"]);
      return holding.handOff(readTtl(ttl));
    },
  });
}

/** The lease of a nested `withLock` or a guard. It may extend the hold, but not end or weaken it. */
export function lentLeaseOf(holding: Holding, name: LockName): Lease {
  const refused = async (): Promise<never> => {
    throw new InvalidArgumentError("lease", "is a nested call's or a guard's, so it can only be extended.");
  };
  return publish(holding, name, { release: async () => {}, downgrade: refused, handOff: refused });
}

export function holdingBehind(lease: Lease, backend: Backend): Holding {
  const holding = holdings.get(lease);
  return holding?.backend === backend ? holding : refuse("reenter", "a lease from this client", lease);
}
