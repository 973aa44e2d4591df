/** `transaction` in separate steps, for a caller that works out its writes elsewhere. */

import { z } from "@hono/zod-openapi";
import { type LockOptions, readRequest } from "../../src/acquire/options.js";
import type { Client } from "../../src/client/client.js";
import { InvalidArgumentError } from "../../src/core/errors.js";
import type { LockName } from "../../src/core/events.js";
import { begin as waitToBegin } from "../../src/data/begin.js";
import { type CarriedTransaction, toTransactionHandle } from "../../src/data/carried.js";
import { Commits } from "../../src/data/commits.js";
import { Draft, type Found } from "../../src/data/draft.js";
import { type Done, type Once, readOnce, recordOf, valueIn } from "../../src/data/once.js";
import { readDataKeys } from "../../src/data/wire.js";
import { AS_CODED_TEXT, type Shown, shown } from "../../src/guards/shown-values.js";
import { ActiveLease } from "../../src/lease/active-lease.js";
import { namesOf } from "../../src/store/spec.js";
import { idFor } from "../../src/util/ids.js";
import { DataValue, period } from "../schemas.js";
import { type Handed, handed } from "./grants.js";

interface BeginOrder extends Pick<LockOptions, "ttl" | "wait" | "fair" | "label" | "signal"> {
  keys: LockName;
  once?: unknown;
  input?: unknown;
  remember?: unknown;
}

export const Write = z.strictObject({
  key: z.string().describe("One of the transaction's keys."),
  value: DataValue.optional(),
  ttl: period("How long it lasts. By default the key keeps its expiry.").optional(),
  persist: z.boolean().describe("Leaves the key with no expiry.").optional(),
  delete: z.boolean().describe("In place of a `value`.").optional(),
});
type Write = z.output<typeof Write>;

type Begun = { status: "begun"; transaction: string; values: Record<string, unknown> } & Handed;
type Replayed = { status: "replayed" } & Shown;

const replayed = async (client: Client, once: Once | undefined, done: Done): Promise<Replayed> => ({
  status: "replayed",
  ...shown(await valueIn({ ...client, codec: AS_CODED_TEXT }, once, done)),
});

/** The caller is sent every value, so every key counts as read. */
function readAll(found: Map<string, Found>): { draft: Draft; values: Record<string, unknown> } {
  const draft = new Draft(found);
  return { draft, values: Object.fromEntries(Array.from(found.keys(), (key) => [key, draft.get(key)])) };
}

export async function begin(client: Client, order: BeginOrder): Promise<Begun | Replayed> {
  const { keys, once: _once, input: _input, remember: _remember, ...options } = order;
  const once = readOnce(client, order);
  const request = readRequest(client, readDataKeys(client, keys, once), options);
  if (once) once.details = await once.details;
  const begun = await waitToBegin(client, { request, once });
  if (!("hold" in begun)) return replayed(client, once, begun);
  const { hold, found, reading } = begun;
  try {
    if (found instanceof Error) throw found;
    const transaction = toTransactionHandle({ hold, grantedAt: reading.since, once, found });
    return { status: "begun", transaction, values: readAll(found).values, ...handed(begun) };
  } catch (error) {
    await new ActiveLease(client, { hold }).end();
    throw error;
  }
}

function apply(draft: Draft, { key, value, ttl, persist, delete: deletes = false }: Write): void {
  // Python sends `null` for a value that it does not have.
  if (deletes ? value != null : value === undefined)
    throw new InvalidArgumentError("writes", "needs either a `value` or `delete: true` for each key.");
  if ([deletes, persist, ttl !== undefined].filter(Boolean).length > 1)
    throw new InvalidArgumentError("writes", "takes only one of `ttl`, `persist` and `delete` for a key.");
  if (deletes) draft.del(key);
  else draft.set(key, value, { ttl: persist ? null : ttl });
}

export async function commit(
  client: Client,
  { hold, grantedAt, once, found }: CarriedTransaction,
  { writes, value }: { writes: Write[]; value?: unknown },
): Promise<{ status: "committed" } | Replayed> {
  if (!once && value != null)
    throw new InvalidArgumentError("value", "is only for a transaction that began with a `once` key.");
  const { draft } = readAll(found);
  for (const write of writes) apply(draft, write);
  const record = once && (await recordOf(client, once, value));
  const digest = await idFor(Draft.changesOf(namesOf(hold.name), [draft]), record?.payload, record?.extra);
  const active = new ActiveLease(client, { hold });
  const commits = new Commits(active, { carried: { grantedAt, digest } });
  await active.end((step) => commits.send([{ draft, record }], true, step));
  const { done, error } = commits.verdictOn(draft) ?? {};
  if (error) throw error;
  return done ? replayed(client, once, done) : { status: "committed" };
}

export const abort = (client: Client, { hold }: CarriedTransaction): Promise<void> =>
  new ActiveLease(client, { hold }).release();
