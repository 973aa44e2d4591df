/** Reads, changes and writes the user's own keys under a lock, all or nothing, in two requests. */

import { type LockOptions, readRequest } from "../acquire/options.js";
import { Place } from "../acquire/place.js";
import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import type { Client } from "../client/client.js";
import { LockBusyError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { withOwnAccount } from "../core/invocation.js";
import { keepAlive } from "../core/platform.js";
import type { GuardKey } from "../guards/keys.js";
import { noteOnce } from "../guards/steps.js";
import { canStartShort } from "../lease/renewal.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { readFunction, readOptions, refuse } from "../util/input.js";
import { merged } from "../util/merged.js";
import { begin } from "./begin.js";
import { type Callback, callWith } from "./callback.js";
import { Group } from "./group.js";
import type { Begun, Member } from "./member.js";
import { type Done, readOnce, recordOf, valueIn } from "./once.js";
import { readDataKeys } from "./wire.js";

export interface TransactionOptions extends Omit<LockOptions, "mode" | "limit" | "permits" | "reenter"> {
  /** Stores the callback's value with the writes. A later call with this key changes nothing, and gets that value. */
  once?: GuardKey;
  /** What the `once` key stands for, as any JSON. A later call with the same key and another `input` is refused. */
  input?: unknown;
  /** How long the `once` key is remembered, with a unit. Default `"1d"`. */
  remember?: string | undefined;
  /** A transaction never re-enters, whatever the client's default. */
  reenter?: false | undefined;
}

const OWN_OPTIONS = ["once", "input", "remember", "reenter"] as const;
const LOCK_OPTIONS = ["ttl", "wait", "fair", "label", "heartbeat", "maxHold", "signal", "waitUntil"] as const;

/** Resolves to a grant and the group that shares it, or to the record of the `once` key. */
async function enter(client: Client, member: Member): Promise<{ begun: Begun; group: Group } | Done> {
  try {
    const begun = await begin(client, member);
    if ("hold" in begun) return { begun, group: await Group.of(client, begun, member) };
    member.place?.leave();
    return begun;
  } catch (error) {
    member.place?.leave();
    member.passOn?.();
    if (error instanceof LockBusyError && isHeldByEnclosingCall(client, member.request.spec)) {
      error.message += " An enclosing call holds it, and a transaction never re-enters.";
    }
    throw error;
  }
}

async function transact<T>(client: Client, member: Member, fn: Callback<T>): Promise<T> {
  const { once } = member;
  const entered = await enter(client, member);
  if (!("group" in entered)) return valueIn<T>(client, once, entered);
  const { value, done } = await entered.group.run(member, entered.begun, async (covered, draft) => {
    if (once) noteOnce(covered, client, once.name);
    const value = await callWith(fn, covered, draft);
    return { value, draft, record: once && (await recordOf(client, once, value)) };
  });
  return done ? valueIn<T>(client, once, done) : value;
}

/**
 * Locks `keys`, runs `fn` on their values, and stores all of its writes or none. It returns once they have landed.
 *
 * @example
 * await transaction(locks, [from, to], (tx) => {
 *   tx.add(from, -cents);
 *   tx.add(to, cents);
 * }, { once: ["transfer", id], input: { to, cents } });
 */
export async function transaction<T>(
  locks: Locks,
  keys: LockName,
  fn: Callback<T>,
  given?: TransactionOptions,
): Promise<T> {
  const client = clientOf(locks);
  const all = readOptions(given, [...OWN_OPTIONS, ...LOCK_OPTIONS]);
  const { once: _once, input: _input, remember: _remember, reenter, ...options } = all;
  if (reenter) refuse("reenter", "false: an outer copy of the values would undo an inner commit", reenter);
  readFunction("fn", fn);
  const once = readOnce(client, all);
  const request = readRequest(client, readDataKeys(client, keys, once), merged(options, { reenter: false }));
  const member: Member = {
    request,
    once,
    mayStartShort: request.spec.hasDefaultTtl && canStartShort(request),
  };
  return withOwnAccount(client.subrequests(), () => {
    member.place = Place.for(client, request, member);
    return keepAlive(transact(client, member, fn), request.waitUntil);
  });
}
