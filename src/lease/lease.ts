/** The `Lease` that users see. */
import { InvalidArgumentError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { readTtl, refuseShared } from "../store/spec.js";
import { sharedKey } from "../util/copies.js";
import { readOptions } from "../util/input.js";
import { withLazySignal } from "../util/stop.js";
import type { CoveredWork } from "./covered-work.js";
import type { Lease } from "./types.js";

// A lease keeps its work behind a function, so that logging the lease cannot show the hold's id.
// A WeakMap would keep the work in memory until a full collection.
const WORK = sharedKey("work");

export const workBehind = (lease: Lease): CoveredWork | undefined => Object(lease)[WORK]?.();

function publish(
  covered: CoveredWork,
  name: LockName,
  own: Pick<Lease, "release" | "downgrade" | "handOff">,
): Lease {
  const { active } = covered;
  const {
    token,
    hold: { ttlMs },
  } = active;
  const members: Omit<Lease, "signal"> = {
    name,
    token,
    remainingMs: () => (covered.isOpen ? active.remainingMs : 0),
    async checkpoint(ttl = ttlMs) {
      const by = { ttlMs: readTtl(ttl) };
      covered.assertHeld();
      await active.extend(by);
    },
    holdUntil: (work) => covered.holdUntil(work),
    ...own,
    [Symbol.asyncDispose]: own.release,
  };
  Object.defineProperty(members, WORK, { value: () => covered });
  return withLazySignal(members, () => covered.stop.signal);
}

function assertAlone(covered: CoveredWork): void {
  if (covered.has("nested")) refuseShared();
  if (!covered.has("background")) return;
  throw new InvalidArgumentError(
    "lease",
    "is still covering work that was given to `holdUntil`. Await that first.",
  );
}

export function leaseOf(covered: CoveredWork, name: LockName): Lease {
  const { active } = covered;
  return publish(covered, name, {
    release: () => covered.releaseBy(() => active.release()),
    async downgrade() {
      assertAlone(covered);
      await active.downgrade();
    },
    async handOff(options) {
      const { ttl = active.hold.ttlMs } = readOptions(options, ["ttl"]);
      assertAlone(covered);
      return active.handOff(readTtl(ttl));
    },
  });
}

async function refuseLent(): Promise<never> {
  throw new InvalidArgumentError("lease", "is a nested call's or a guard's, so it can only be extended.");
}

/** A lease that may extend the hold, but not end or weaken it. Its `release` can only give the loan back. */
export function lentLeaseOf(covered: CoveredWork, name: LockName, giveBack = async () => {}): Lease {
  return publish(covered, name, {
    release: () => covered.releaseBy(giveBack),
    downgrade: refuseLent,
    handOff: refuseLent,
  });
}

/** For work that its caller has chosen to run without Redis. It excludes nobody, and its token is 0. */
export function unprotectedLease(name: LockName, waitUntil?: WaitUntilFunction): Lease {
  const nothing = async (): Promise<void> => {};
  return {
    name,
    token: 0,
    signal: new AbortController().signal,
    remainingMs: () => 0,
    checkpoint: nothing,
    holdUntil: (work) => void keepAlive(Promise.resolve(work), waitUntil),
    release: nothing,
    downgrade: refuseLent,
    handOff: refuseLent,
    [Symbol.asyncDispose]: nothing,
  };
}
