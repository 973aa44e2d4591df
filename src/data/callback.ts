/** The `tx` that a transaction's callback gets, and what the callback may return. */
import { InvalidArgumentError, type LeaseLostError } from "../core/errors.js";
import type { CoveredWork } from "../lease/covered-work.js";
import { lentLeaseOf } from "../lease/lease.js";
import { discardOutput, hasOutput } from "../lease/streams.js";
import type { Lease } from "../lease/types.js";
import { hasUnreadBody, isOfBytes } from "../util/bodies.js";
import { Stop, withLazySignal } from "../util/stop.js";
import type { Draft } from "./draft.js";

export interface Transaction extends Pick<Lease, "token" | "signal" | "checkpoint"> {
  /** A copy of the value as `@upstash/redis` would give it, or `null`. It sees this transaction's writes. */
  get<T = unknown>(key: string): T | null;
  /** The stored text, unparsed, or `null`. */
  text(key: string): string | null;
  /** The stored number in any decimal spelling, or 0 for a missing key. It throws for any other text. */
  number(key: string): number;
  /** Adds to the stored number, and gives the new value. The key keeps its expiry. */
  add(key: string, amount: number): number;
  /** The key keeps its expiry, unless it is given a `ttl` with a unit, such as `"1h"`, or `null` for none. */
  set(key: string, value: unknown, options?: { ttl?: string | null | undefined }): void;
  del(key: string): void;
}

export type Callback<T> = (tx: Transaction) => T | PromiseLike<T>;

export async function callWith<T>(fn: Callback<T>, covered: CoveredWork, draft: Draft): Promise<T> {
  const { token, hold } = covered.active;
  let hasEnded = false;
  function whileOpen<Value>(value: Value): Value {
    if (!hasEnded) return value;
    throw new InvalidArgumentError("tx", "was used after its callback had ended. Await all of its work.");
  }
  const tx: Omit<Transaction, "signal"> = {
    token,
    checkpoint: async (ttl) => lentLeaseOf(whileOpen(covered), hold.name).checkpoint(ttl),
    get: (key) => whileOpen(draft).get(key),
    text: (key) => whileOpen(draft).text(key),
    number: (key) => whileOpen(draft).number(key),
    add: (key, amount) => whileOpen(draft).add(key, amount),
    set: (key, value, options) => whileOpen(draft).set(key, value, options),
    del: (key) => whileOpen(draft).del(key),
  };
  const stop = new Stop<LeaseLostError>();
  const unlink = covered.stop.onAbort(() => stop.abort(() => covered.stop.reason as LeaseLostError));
  let value: T;
  try {
    value = await fn(withLazySignal(tx, () => stop.signal));
  } finally {
    hasEnded = true;
  }

  // A fetched body is another server's work, however much of it has come. Aborting `tx.signal` would cut it off.
  if (hasUnreadBody(value) && (value.url || isOfBytes(value.body))) unlink();
  else if (await hasOutput(value)) refuseOutput(value);
  return value;
}

function refuseOutput(value: unknown): never {
  const refusal = new InvalidArgumentError(
    "fn",
    "returned a stream or generator, but a transaction ends with its callback.",
  );
  discardOutput(value, refusal);
  throw refusal;
}
