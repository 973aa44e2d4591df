import { type LockOptions, readRequest, readWorkRequest, type WithLockOptions } from "../acquire/options.js";
import { resume, resumeWith } from "../acquire/resume.js";
import { acquire, type TryResult, tryWithLock, withLock } from "../acquire/take.js";
import type { Client } from "../client/client.js";
import { createClient, type LocksOptions } from "../client/client.js";
import { LockBusyError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { withOwnAccount } from "../core/invocation.js";
import { keepAlive } from "../core/platform.js";
import { guardClient } from "../guards/claim-space.js";
import { type DebounceOptions, type DebounceResult, debounce } from "../guards/debounce.js";
import type { GuardKey } from "../guards/keys.js";
import { once } from "../guards/once.js";
import { onceEach } from "../guards/once-each.js";
import type { OnceEachOptions, OnceEachResult, OnceOptions, OnceResult } from "../guards/once-types.js";
import {
  type ForgetOptions,
  forget,
  invalidate,
  type Peeked,
  type PeekOptions,
  peek,
  type RecordKey,
} from "../guards/records.js";
import { type SingleFlightOptions, singleFlight } from "../guards/single-flight.js";
import type { Lease, Work } from "../lease/types.js";
import { fromHandle, TICKET } from "../store/handle.js";
import type { LockInfo } from "../store/lock-store.js";
import { sharedKey } from "../util/copies.js";
import { readFunction, readOptions, refuse } from "../util/input.js";
import {
  type ForceOptions,
  forceRelease,
  inspect,
  type ListOptions,
  type LockPage,
  list,
} from "./inspection.js";

export type ResumeOptions = Pick<LockOptions, "heartbeat" | "maxHold" | "signal" | "waitUntil">;

export interface Locks {
  /**
   * Runs `fn` under the lock, always releases, and returns `fn`'s value. If that is a streamed `Response`, a
   * stream or an async generator, the lock is held until it ends.
   *
   * @example
   * await locks.withLock("stock:42", async (lease) => {
   *   await save(order, { signal: lease.signal });
   * }, { wait: "10s" });
   */
  withLock<T>(name: LockName, fn: Work<T>, options?: WithLockOptions): Promise<T>;
  /** Like `withLock`, but says so if the lock is busy, and does not wait unless told to. */
  tryWithLock<T>(name: LockName, fn: Work<T>, options?: WithLockOptions): Promise<TryResult<T>>;
  /** Waits for the lock, or throws `LockBusyError`. Release the lease, or declare it with `await using`. */
  acquire(name: LockName, options?: LockOptions): Promise<Lease>;
  /** Like `acquire`, but gives `null` for a busy lock, and does not wait unless told to. */
  tryAcquire(name: LockName, options?: LockOptions): Promise<Lease | null>;
  /** Takes over a handed-off lease. A ticket works once; after that it throws `LeaseLostError`. */
  resume(ticket: string, options?: ResumeOptions): Promise<Lease>;
  /** Takes over a handed-off lease, and runs `fn` as `withLock` does. If the work fails, the ticket works again. */
  resume<T>(ticket: string, fn: Work<T>, options?: ResumeOptions): Promise<T>;
  /** Who holds the lock now, and at least how many wait: the callers of one process may count as one. */
  inspect(name: string): Promise<LockInfo>;
  /** One page of held locks, or of a kind of guard's running claims. */
  list(options?: ListOptions): Promise<LockPage>;
  /** Frees the holder whose token `inspect` showed, and never a successor, on each name. `true` if it did. */
  forceRelease(name: LockName, options: ForceOptions): Promise<boolean>;
  /**
   * Runs `fn` for the first call with this key, and gives later ones its value. A failure frees the key.
   * Inside another guard's work it is a step: it outlasts that guard, and throws where it would answer `running`.
   *
   * @example
   * const { status } = await locks.once(`invoice:${month}`, sendInvoices, { remember: "40d" });
   */
  once<T>(key: GuardKey, fn: Work<T>, options?: OnceOptions<NoInfer<T>>): Promise<OnceResult<T>>;
  /**
   * `once` for each key, in order, in few requests. A throw, or a missing key, fails only its own item.
   *
   * @example
   * const results = await locks.onceEach(ids, (id) => sendInvoice(id));
   */
  onceEach<K extends GuardKey, T>(
    keys: readonly (K | null | undefined)[],
    fn: (key: K, lease: Lease) => T | PromiseLike<T>,
    options?: OnceEachOptions<NoInfer<T>, NoInfer<K>>,
  ): Promise<OnceEachResult<T>[]>;
  /**
   * Of a burst of calls from anywhere, runs the last one, after `quietFor` with no other.
   *
   * @example
   * await locks.debounce(`reindex:${id}`, () => reindex(id), { quietFor: "2s" });
   */
  debounce<T>(key: GuardKey, fn: Work<T>, options: DebounceOptions): Promise<DebounceResult<T>>;
  /**
   * Gives the cached value. On a miss, one caller runs `load` and the others wait for it.
   *
   * @example
   * const product = await locks.singleFlight(`product:${id}`, () => fetchProduct(id), { cacheFor: "60s" });
   */
  singleFlight<T>(key: GuardKey, load: Work<T>, options: SingleFlightOptions<NoInfer<T>>): Promise<T>;
  /** Drops a `singleFlight` key's value, and keeps a load that has begun from being cached. `true` if there was either. */
  invalidate(key: GuardKey): Promise<boolean>;
  /**
   * Says whether a guard's key is absent, running or done. It claims nothing.
   *
   * @example
   * const { status } = await locks.peek("evt_1", { kind: "webhook", name: "stripe" });
   */
  peek<T = unknown>(key: RecordKey, which?: PeekOptions): Promise<Peeked<T>>;
  /** Removes a finished record, so that the work can run again. `false` if there is none, it has another `token`, or the work is running. */
  forget(key: RecordKey, which?: ForgetOptions): Promise<boolean>;
}

const CLIENT = sharedKey("client");

/** For the parts of edgelock that are handed what `createLocks` returned. */
export const clientOf = (locks: Locks): Client =>
  Object(locks)[CLIENT] ?? refuse("locks", "a client from createLocks()", locks);

export function locksOn(client: Client): Locks {
  async function takeOver<T>(ticket: string, given?: ResumeOptions, fn?: Work<T>): Promise<T | Lease> {
    const hold = fromHandle(TICKET, ticket);
    const request = readRequest(
      client,
      hold.name,
      readOptions(given, ["heartbeat", "maxHold", "signal", "waitUntil"]),
    );
    return keepAlive<T | Lease>(
      fn ? resumeWith(client, hold, request, fn) : resume(client, hold, request),
      request.waitUntil,
    );
  }

  const locks: Locks = {
    async withLock(name, fn, options) {
      readFunction("fn", fn);
      const request = readWorkRequest(client, name, options);
      return keepAlive(withLock(client, request, fn), request.waitUntil);
    },
    async tryWithLock(name, fn, options) {
      readFunction("fn", fn);
      const request = readWorkRequest(client, name, options, { waitMs: 0 });
      return keepAlive(tryWithLock(client, request, fn), request.waitUntil);
    },
    acquire: async (name, options) => acquire(client, readRequest(client, name, options)),
    tryAcquire: async (name, options) =>
      acquire(client, readRequest(client, name, options, { waitMs: 0 })).catch((error) => {
        if (error instanceof LockBusyError) return null;
        throw error;
      }),
    resume: (ticket: string, fnOrOptions?: Work<Lease> | ResumeOptions, options?: ResumeOptions) =>
      typeof fnOrOptions === "function"
        ? takeOver(ticket, options, fnOrOptions)
        : takeOver<Lease>(ticket, fnOrOptions ?? options),
    inspect: (name) => inspect(client, name),
    list: (options) => list(client, options),
    forceRelease: (name, options) => forceRelease(client, name, options),
    once: (key, fn, options) => once(guardClient(client, "once"), key, fn, options),
    onceEach: (keys, fn, options) => onceEach(guardClient(client, "once"), keys, fn, options),
    debounce: (key, fn, options) => debounce(guardClient(client, "debounce"), key, fn, options),
    singleFlight: (key, load, options) => singleFlight(guardClient(client, "flight"), key, load, options),
    peek: (key, which) => peek(client, key, which),
    forget: (key, which) => forget(client, key, which),
    invalidate: (key) => invalidate(client, key),
  };
  const accounted = Object.entries(locks).map(([name, call]) => [
    name,
    (...args: unknown[]) => withOwnAccount(client.subrequests(), () => call(...args)),
  ]);
  return Object.defineProperty(Object.fromEntries(accounted), CLIENT, { value: client });
}

/**
 * Makes a lock client. It does no I/O until it is used, so it is safe at module scope.
 *
 * @example
 * const locks = createLocks({ redis: Redis.fromEnv() });
 */
export const createLocks = (options?: LocksOptions): Locks => locksOn(createClient(options));
