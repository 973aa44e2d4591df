import { createBackend, type LocksOptions } from "./client-options.js";
import { LockBusyError } from "./errors.js";
import type { LockName } from "./events.js";
import { invalidate } from "./guards/commands.js";
import { type OnceOptions, type OnceResult, once } from "./guards/once.js";
import { type SingleFlightOptions, singleFlight } from "./guards/single-flight.js";
import type { Backend } from "./lock/backend.js";
import { fromHandle } from "./lock/handle.js";
import { forceRelease, inspect, type ListOptions, list } from "./lock/inspection.js";
import { leaseOf } from "./lock/lease.js";
import { readRequest } from "./lock/options.js";
import { acquire, grantForTicket, runHolding, startHolding, type Work, withLock } from "./lock/taking.js";
import type { Lease, LockInfo, LockOptions, LockPage } from "./lock/types.js";
import { keepAlive } from "./platform.js";
import { readFunction, readOptions, refuse } from "./util/input.js";

export type ResumeOptions = Pick<LockOptions, "heartbeat" | "maxHold" | "signal" | "waitUntil">;

export interface Locks {
  /**
   * Runs `fn` under the lock, always releases, and returns `fn`'s value. A nested call on the same name
   * re-enters.
   *
   * @example
   * await locks.withLock("stock:42", async (lease) => {
   *   await save(order, { signal: lease.signal });
   * }, { ttl: "30s", wait: "10s" });
   */
  withLock<T>(name: LockName, fn: Work<T>, options?: LockOptions): Promise<T>;
  /** Waits for the lock, or throws `LockBusyError`. Release the lease, or declare it with `await using`. */
  acquire(name: LockName, options?: LockOptions): Promise<Lease>;
  /** Like `acquire`, but gives `null` for a busy lock, and does not wait unless told to. */
  tryAcquire(name: LockName, options?: LockOptions): Promise<Lease | null>;
  /** Takes over a handed-off lease. A ticket works once; after that it throws `LeaseLostError`. */
  resume(ticket: string, options?: ResumeOptions): Promise<Lease>;
  /** Takes over a handed-off lease, and runs `fn` under it as `withLock` does. */
  resume<T>(ticket: string, fn: Work<T>, options?: ResumeOptions): Promise<T>;
  /** Who holds the lock now, and how many wait. */
  inspect(name: string): Promise<LockInfo>;
  /** One page of held locks. */
  list(options?: ListOptions): Promise<LockPage>;
  /** Frees the holder whose token `inspect` showed, and never a successor. `true` if it did. */
  forceRelease(name: string, options: { token: number | string }): Promise<boolean>;
  /**
   * Runs `fn` for the first call with this key, and gives later ones its value. A throw frees the key.
   *
   * @example
   * const { status } = await locks.once(`invoice:${month}`, sendInvoices, { remember: "40d" });
   */
  once<T>(key: string, fn: Work<T>, options?: OnceOptions): Promise<OnceResult<T>>;
  /**
   * Gives the cached value. On a miss, one caller runs `load` and the others wait for it.
   *
   * @example
   * const product = await locks.singleFlight(`product:${id}`, () => fetchProduct(id), { cacheFor: "60s" });
   */
  singleFlight<T>(key: string, load: Work<T>, options: SingleFlightOptions): Promise<T>;
  /** Drops a `singleFlight` key's value. A load that has already begun is not stored either. */
  invalidate(key: string): Promise<void>;
}

const backends = new WeakMap<Locks, Backend>();

/** For the parts of edgelock that are handed a client. */
export const backendOf = (locks: Locks): Backend =>
  backends.get(locks) ?? refuse("locks", "a client from createLocks()", locks);

async function resume<T>(
  backend: Backend,
  ticket: string,
  fn?: Work<T>,
  given?: ResumeOptions,
): Promise<T | Lease> {
  const hold = fromHandle("ticket", ticket);
  const options = readOptions(given, ["heartbeat", "maxHold", "signal", "waitUntil"]);
  const request = readRequest(hold.name, options, backend.defaults);
  const takeOver = async (): Promise<T | Lease> => {
    const holding = await startHolding(backend, await grantForTicket(backend, hold, request), request);
    return fn ? runHolding(holding, request, fn) : leaseOf(holding, request);
  };
  return keepAlive(takeOver(), request.waitUntil);
}

export function locksOn(backend: Backend): Locks {
  const { defaults } = backend;
  const locks: Locks = {
    async withLock(name, fn, options) {
      readFunction("fn", fn);
      const request = readRequest(name, options, defaults);
      return keepAlive(withLock(backend, request, fn), request.waitUntil);
    },
    async acquire(name, options) {
      return acquire(backend, readRequest(name, options, defaults));
    },
    async tryAcquire(name, options) {
      return acquire(backend, readRequest(name, options, { ...defaults, waitMs: 0 })).catch((error) => {
        if (error instanceof LockBusyError) return null;
        throw error;
      });
    },
    resume: (ticket: string, fnOrOptions?: Work<Lease> | ResumeOptions, options?: ResumeOptions) =>
      typeof fnOrOptions === "function"
        ? resume(backend, ticket, fnOrOptions, options)
        : resume<Lease>(backend, ticket, undefined, fnOrOptions ?? options),
    inspect: (name) => inspect(backend, name),
    list: (options) => list(backend, options),
    forceRelease: (name, options) => forceRelease(backend, name, options),
    once: (key, fn, options) => once(backend, key, fn, options),
    singleFlight: (key, load, options) => singleFlight(backend, key, load, options),
    invalidate: (key) => invalidate(backend, key),
  };
  backends.set(locks, backend);
  return locks;
}

/**
 * Makes a lock client. It does no I/O until it is used, so it is safe at module scope.
 *
 * @example
 * const locks = createLocks({ redis: Redis.fromEnv() });
 */
export const createLocks = (options?: LocksOptions): Locks => locksOn(createBackend(options));
