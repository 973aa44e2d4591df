/** A transaction's `once` key, whose record is an ordinary one of `locks.once`. */
import type { Client } from "../client/client.js";
import { InvalidArgumentError } from "../core/errors.js";
import { readKey } from "../guards/keys.js";
import { isEnclosingOnce, rememberMsFor } from "../guards/steps.js";
import { keptIn, type Stored, toStored } from "../guards/stored-values.js";

export interface Once {
  name: string;
  keepMs: number;
}

/** `{ once: event.id }` with a missing id is refused, and not taken for a call that may repeat. */
export function readOnce(client: Client, options: { once?: unknown; remember?: unknown }): Once | undefined {
  if (!("once" in options)) {
    if (options.remember === undefined) return undefined;
    throw new InvalidArgumentError("remember", "needs a `once` key to remember.");
  }
  const name = readKey(options.once, "once");
  if (!isEnclosingOnce(client, name)) return { name, keepMs: rememberMsFor(options.remember) };
  throw new InvalidArgumentError("once", "is the enclosing run's own key. Give this step a key of its own.");
}

export function recordOf(client: Client, once: Once, value: unknown): Once & Stored {
  const { refusal, ...stored } = toStored(value, client.codec);
  if (refusal) throw refusal;
  if (!stored.payload && !stored.extra)
    throw new InvalidArgumentError("value", "is a response or a stream, which cannot be stored.");
  return { ...once, ...stored };
}

export function valueIn<T>(client: Client, stored: Stored): T {
  const kept = keptIn<T>(stored, client.codec);
  if (kept && "value" in kept) return kept.value;
  if (kept && "refusal" in kept) throw kept.refusal;
  throw new InvalidArgumentError(
    "once",
    "is the key of other work, which is done and left no value to give.",
  );
}
