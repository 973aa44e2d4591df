/** Looking at a guard's record, and clearing it, by the key that its user knows. */

import type { Client } from "../client/client.js";
import { type Codec, readCodec } from "../client/codec.js";
import { InvalidArgumentError } from "../core/errors.js";
import { type GuardKind, spaceOf } from "../core/spaces.js";
import { unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import { callFor } from "../store/wire.js";
import { newId } from "../util/ids.js";
import { readInteger, readOptions, refuse } from "../util/input.js";
import {
  type GuardKey,
  idAsKey,
  readAnyKey,
  readAnyScope,
  readGuardName,
  requestName,
  webhookName,
} from "./keys.js";
import { keptIn } from "./stored-values.js";

/** Which guard a key belongs to. */
export interface Which {
  /** Default `"once"`. */
  kind?: GuardKind | undefined;
  /** A `webhookGuard`'s name, or an `idempotencyGuard`'s if it has one. */
  name?: string | undefined;
  /** For `"request"`: what the guard's `scope` gave. */
  scope?: RecordKey | undefined;
}

export interface PeekOptions extends Which {
  /** What stored the value. Default: the client's. */
  codec?: Codec | undefined;
}

export interface ForgetOptions extends Which {
  /** The token that `peek` showed. Only that record is removed, and not one that a later run has left. */
  token?: number | string | undefined;
}

export type Peeked<T = unknown> =
  /** The work has never run, or it failed, or its record has expired. */
  | { status: "absent" }
  | { status: "running"; token: number; label: string; heldMs: number; remainingMs: number }
  /**
   * `ranAt` is when the run began, in milliseconds since 1970 on Redis's clock. `value` is absent if none is stored.
   * An HTTP guard's is `{ status, headers, body }`, with the body in base64.
   */
  | { status: "done"; token: number; ranAt: number; remainingMs: number; value?: T };

/** A webhook's id may be a number. */
export type RecordKey = GuardKey | number | bigint;

interface Found {
  space: string;
  name: string;
}

/** Where a key's record is stored. */
export async function find(given: RecordKey, which?: Which): Promise<Found> {
  const { kind = "once", name, scope } = readOptions(which, ["kind", "name", "scope"]);
  const space = spaceOf(kind);
  const key = readAnyKey(idAsKey(given));
  if (space === "lock") refuse("kind", "a guard's", kind, " For a lock, use `inspect`.");
  if (space === "request") {
    // The name that `list` shows is a hash, from which the scope and the key cannot be had again.
    if (scope === undefined && /^idempotency:[0-9a-f]{32}$/.test(key)) return { space, name: key };
    const guardName = name === undefined ? undefined : readGuardName(name);
    return { space, name: await requestName(guardName, readAnyScope(scope), key.replace(/^"(.*)"$/, "$1")) };
  }
  // A `scope` or `name` that this kind does not use is refused, or the answer would be about some other key.
  if (scope !== undefined) throw new InvalidArgumentError("scope", 'is only for the kind "request".');
  if (space === "webhook") return { space, name: webhookName(readGuardName(name), key) };
  if (name !== undefined)
    throw new InvalidArgumentError("name", 'is only for the kinds "webhook" and "request".');
  return { space, name: key };
}

export function readRecord<T>(
  { store, codec }: Client,
  { space, name }: Found,
  { withValue = false, takesStale = false },
): Promise<Peeked<T>> {
  const db = store.database("peek");
  const keys = [db.keys.of(space, name), db.keys.of(space, name, "result")];
  return db.run<Peeked<T>, { withValue: boolean; takesStale: boolean }>(
    scripts.peek,
    { name: [], space, keys, args: { withValue, takesStale } },
    {
      absent: () => ({ status: "absent" }),
      running(reply) {
        const times = { token: reply.integer(), heldMs: reply.integer(), remainingMs: reply.integer() };
        return { status: "running", ...times, label: unescapeText(reply.text()) };
      },
      done(reply) {
        const [token, remainingMs] = [reply.integer(), reply.integer()];
        const kept = keptIn<T>({ payload: reply.text(), extra: reply.text() }, codec);
        // A token is the time of its grant, in microseconds.
        const ranAt = Math.floor(token / 1000);
        return { status: "done", token, ranAt, remainingMs, ...(kept && "value" in kept && kept) };
      },
    },
  );
}

export async function peek<T>(client: Client, key: RecordKey, options?: PeekOptions): Promise<Peeked<T>> {
  const { codec = client.codec, ...which } = readOptions(options, ["kind", "name", "scope", "codec"]);
  const reader = { ...client, codec: readCodec(codec) };
  return readRecord<T>(reader, await find(key, which), { withValue: true });
}

/** A cached value that is fresh or within its `staleFor`, and has not been invalidated. */
export async function lastValueOf<T>(client: Client, name: string): Promise<{ value: T } | undefined> {
  const seen = await readRecord<T>(
    client,
    { space: client.space, name },
    { withValue: true, takesStale: true },
  );
  return "value" in seen ? { value: seen.value as T } : undefined;
}

/** The request names the run to remove, so that a late copy of it cannot remove a newer run's record. */
export async function forget(client: Client, key: RecordKey, options?: ForgetOptions): Promise<boolean> {
  const { token: given, ...which } = readOptions(options, ["kind", "name", "scope", "token"]);
  const wanted = given === undefined ? undefined : readInteger("token", given, 1);
  const db = client.store.database("forget");
  const found = await find(key, which);
  const seen = await readRecord(client, found, {});
  if (seen.status !== "done" || seen.token !== (wanted ?? seen.token)) return false;
  const call = callFor(db, { ...found, id: newId(), token: seen.token }, {}, "result");
  return db.run(scripts.forget, { ...call, name: [] }, { dropped: () => true, nothing: () => false });
}

export async function invalidate({ store }: Client, key: unknown): Promise<boolean> {
  const db = store.database("invalidate");
  const request = { space: "flight", name: readAnyKey(key), id: newId() };
  return db.run(scripts.invalidate, callFor(db, request, {}, "result"), {
    dropped: () => true,
    nothing: () => false,
  });
}
