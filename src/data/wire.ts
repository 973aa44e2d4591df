/** How a transaction goes to a script that uses `lua/include/data.lua`, and what that says of its `once` key. */

import type { Client } from "../client/client.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { SPACES } from "../core/spaces.js";
import { readKey } from "../guards/keys.js";
import type { Stored } from "../guards/stored-values.js";
import type { Call, Database } from "../redis/database.js";
import { unescapeText } from "../redis/keys.js";
import type { Reply } from "../redis/reply.js";
import type { Step } from "../redis/step.js";
import type { HoldKey } from "../store/hold.js";
import { describeName, namesOf, readName } from "../store/spec.js";
import { callFor } from "../store/wire.js";
import { merged } from "../util/merged.js";

export function readDataKeys({ store }: Client, keys: unknown): LockName {
  const db = store.database("transaction");
  const name = readName(keys, "keys");
  for (const key of namesOf(name)) {
    if (!db.keys.isOwn(readKey(key, "keys"))) continue;
    throw new InvalidArgumentError("keys", `has ${describeName(key)}, which is under edgelock's own prefix.`);
  }
  return name;
}

export function transactionCall<Args extends HoldKey>(
  db: Database,
  args: Args,
  once: string | undefined,
  step: Step,
): Call<Args & { hasOnce: boolean }> {
  const call = callFor(db, merged(args, { hasOnce: once !== undefined }), step);
  const onceKeys =
    once === undefined ? [] : [db.keys.of(SPACES.once, once), db.keys.of(SPACES.once, once, "result")];
  call.keys.push(...namesOf(args.name), ...onceKeys);
  return call;
}

export const readStored = (reply: Reply): Stored => ({ payload: reply.text(), extra: reply.text() });

export const onceIsRunning = (reply: Reply, once = ""): LockBusyError =>
  new LockBusyError(`Another run has the key ${describeName(once)}.`, reply.integer(), {
    lock: once,
    blockedBy: unescapeText(reply.text()) || undefined,
  });
