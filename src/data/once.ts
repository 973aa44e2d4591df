/** A transaction's `once` key, whose record is an ordinary one of `locks.once`. */
import type { Client } from "../client/client.js";
import { InvalidArgumentError, LockBusyError } from "../core/errors.js";
import { detailsOf, otherInputError } from "../guards/input.js";
import { readKey } from "../guards/keys.js";
import { isEnclosingOnce, rememberMsFor, stepMsFor } from "../guards/steps.js";
import { keptIn, type Stored, toStored } from "../guards/stored-values.js";
import { unescapeText } from "../redis/keys.js";
import type { Reply } from "../redis/reply.js";
import { describeName } from "../store/spec.js";

export interface Once {
  name: string;
  keepMs: number;
  /** How long a record that this call replays must last from now on. */
  stepMs: number;
  /** The digest of its `input`, or "". */
  details: string | Promise<string>;
}

/** The record of a run. */
export type Done = Stored & { details: string };

/** Why a callback's writes are not wanted: its key is done or running, or was left unread for a later request. */
export type Objection = { done: Done } | { error: LockBusyError } | { isUnread: true };

/** `{ once: event.id }` with a missing id is refused, and not taken for a call that may repeat. */
export function readOnce(
  client: Client,
  options: { once?: unknown; remember?: unknown; input?: unknown },
): Once | undefined {
  const { remember, input } = options;
  if (!("once" in options)) {
    if (remember !== undefined) throw new InvalidArgumentError("remember", "needs a `once` key to remember.");
    if (input !== undefined) throw new InvalidArgumentError("input", "needs a `once` key to belong to.");
    return undefined;
  }
  const name = readKey(options.once, "once");
  if (isEnclosingOnce(client, name))
    throw new InvalidArgumentError(
      "once",
      "is the enclosing run's own key. Give this step a key of its own.",
    );
  return { name, keepMs: rememberMsFor(remember), stepMs: stepMsFor(remember), details: detailsOf(input) };
}

export async function recordOf(client: Client, once: Once, value: unknown): Promise<Once & Done> {
  const { refusal, payload, extra } = toStored(value, client.codec);
  if (refusal) throw refusal;
  if (!payload && !extra)
    throw new InvalidArgumentError("value", "is a response or a stream, which cannot be stored.");
  return { payload, extra, ...once, details: await once.details };
}

/** What a duplicate gets. */
export async function valueIn<T>(client: Client, once: Once | undefined, done: Done): Promise<T> {
  const details = await once?.details;
  if (once && details && done.details && details !== done.details) throw otherInputError(once.name);
  const kept = keptIn<T>(done, client.codec);
  if (kept && "value" in kept) return kept.value;
  if (kept && "refusal" in kept) throw kept.refusal;
  throw new InvalidArgumentError(
    "once",
    "is the key of other work, which is done and left no value to give.",
  );
}

/** Reads what `data.objections` in `lua/include/data.lua` wrote about these keys. */
export function readObjections(reply: Reply, onces: Once[]): Map<Once | undefined, Objection> {
  const objectionTo = ({ name }: Once): Objection =>
    reply.readBy<Objection>({
      done: () => ({ done: { details: reply.text(), payload: reply.text(), extra: reply.text() } }),
      running: () => ({
        error: new LockBusyError(`Another run has the key ${describeName(name)}.`, reply.integer(), {
          lock: name,
          blockedBy: unescapeText(reply.text()) || undefined,
        }),
      }),
      unread: () => ({ isUnread: true }),
    });
  return new Map(
    Array.from({ length: reply.integer() }, () => {
      const once = onces[reply.integer() - 1] as Once;
      return [once, objectionTo(once)];
    }),
  );
}
