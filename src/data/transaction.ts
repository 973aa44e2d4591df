/** Reads, changes and writes the user's own keys under a lock, all or nothing, in two requests. */

import { type LockOptions, type LockRequest, readRequest } from "../acquire/options.js";
import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import { joinLine, type Line } from "../acquire/same-tick.js";
import type { Client } from "../client/client.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { withOwnAccount } from "../core/invocation.js";
import { keepAlive } from "../core/platform.js";
import type { GuardKey } from "../guards/keys.js";
import { noteOnce } from "../guards/steps.js";
import { lentLeaseOf } from "../lease/lease.js";
import { keep, run } from "../lease/run.js";
import { discardOutput, hasOutput } from "../lease/streams.js";
import type { Lease } from "../lease/types.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { readFunction, readOptions, refuse } from "../util/input.js";
import { merged } from "../util/merged.js";
import { withLazySignal } from "../util/stop.js";
import { type Begun, begin } from "./begin.js";
import { Commit } from "./commit.js";
import { Draft } from "./draft.js";
import { type Once, readOnce, recordOf, valueIn } from "./once.js";
import { readDataKeys } from "./wire.js";

export interface Transaction extends Pick<Lease, "token" | "signal" | "checkpoint"> {
  /** The value as `@upstash/redis` would give it, or `null` if there is none. It sees this transaction's writes. */
  get<T = unknown>(key: string): T | null;
  /** The key keeps its expiry, unless it is given a `ttl` with a unit, such as `"1h"`, or `null` for none. */
  set(key: string, value: unknown, options?: { ttl?: string | null | undefined }): void;
  del(key: string): void;
}

export interface TransactionOptions extends Omit<LockOptions, "mode" | "limit" | "permits" | "reenter"> {
  /** Stores the callback's value with the writes. A later call with this key changes nothing, and gets that value. */
  once?: GuardKey;
  /** How long the `once` key is remembered, with a unit. Default `"1d"`. */
  remember?: string | undefined;
  /** A transaction never re-enters, whatever the client's default. */
  reenter?: false | undefined;
}

type Callback<T> = (tx: Transaction) => T | PromiseLike<T>;

const LOCK_OPTIONS = ["ttl", "wait", "fair", "label", "heartbeat", "maxHold", "signal", "waitUntil"] as const;

async function callWith<T>(fn: Callback<T>, lease: Lease, draft: Draft): Promise<T> {
  let hasEnded = false;
  const whileOpen =
    <Args extends unknown[], R>(method: (...args: Args) => R) =>
    (...args: Args): R => {
      if (hasEnded)
        throw new InvalidArgumentError("tx", "was used after its callback had ended. Await all of its work.");
      return method(...args);
    };
  const tx: Omit<Transaction, "signal"> = {
    token: lease.token,
    checkpoint: async (ttl) => whileOpen(lease.checkpoint)(ttl),
    get: whileOpen(draft.get.bind(draft)) as Transaction["get"],
    set: whileOpen(draft.set.bind(draft)),
    del: whileOpen(draft.del.bind(draft)),
  };
  let value: T;
  try {
    value = await fn(withLazySignal(tx, () => lease.signal));
  } finally {
    hasEnded = true;
  }
  if (!(await hasOutput(value))) return value;
  const refusal = new InvalidArgumentError(
    "fn",
    "returned a stream or generator, but a transaction ends with its callback.",
  );
  discardOutput(value, refusal);
  throw refusal;
}

interface TransactionOrder<T> {
  request: LockRequest;
  fn: Callback<T>;
  once: Once | undefined;
}

async function runAndCommit<T>(
  client: Client,
  begun: Begun,
  { request, fn, once }: TransactionOrder<T>,
  line?: Line,
): Promise<T> {
  const covered = await keep(client, begun, request);
  if (line) covered.active.whenOver().then(line.leave);
  if (once) noteOnce(covered, client, once.name);
  const commit = new Commit(client, begun.hold);
  const { value } = await run(covered, {
    async work() {
      if (begun.found instanceof Error) throw begun.found;
      const draft = new Draft(begun.found);
      const value = await callWith(fn, lentLeaseOf(covered, request.spec.name), draft);
      return { value, writes: { changes: draft.changes(), once: once && recordOf(client, once, value) } };
    },
    isDone: () => false,
    keep: ({ writes }) => writes,
    finish: ({ result, failure }) =>
      result.status === "rejected" || failure || covered.active.loss ? undefined : commit.step(result.value),
    endsWithCallback: true,
  });
  const earlier = commit.earlierRecord(await covered.ended);
  return earlier ? valueIn<T>(client, earlier) : value;
}

async function transact<T>(client: Client, order: TransactionOrder<T>): Promise<T> {
  const { request, once } = order;
  const line = joinLine(client.store, request);
  try {
    const begun = await begin(client, request, once?.name, line).catch((error) => {
      if (error instanceof LockBusyError && isHeldByEnclosingCall(client, request.spec)) {
        error.message += " An enclosing call holds it, and a transaction never re-enters.";
      }
      throw error;
    });
    return "hold" in begun ? await runAndCommit(client, begun, order, line) : valueIn<T>(client, begun);
  } finally {
    line?.leave();
  }
}

/**
 * Locks `keys`, runs `fn` on their values, and stores all of its writes or none. It returns once they have landed.
 *
 * @example
 * await transaction(locks, [from, to], (tx) => {
 *   tx.set(from, (tx.get<number>(from) ?? 0) - cents);
 *   tx.set(to, (tx.get<number>(to) ?? 0) + cents);
 * }, { once: ["transfer", id] });
 */
export async function transaction<T>(
  locks: Locks,
  keys: LockName,
  fn: Callback<T>,
  given?: TransactionOptions,
): Promise<T> {
  const client = clientOf(locks);
  const { once, remember, reenter, ...options } = readOptions(given, [
    "once",
    "remember",
    "reenter",
    ...LOCK_OPTIONS,
  ]);
  if (reenter) refuse("reenter", "false: an outer copy of the values would undo an inner commit", reenter);
  const request = readRequest(client, readDataKeys(client, keys), merged(options, { reenter: false }));
  const order = { request, fn: readFunction("fn", fn), once: readOnce(client, { ...given }) };
  return keepAlive(
    withOwnAccount(client.subrequests(), () => transact(client, order)),
    request.waitUntil,
  );
}
