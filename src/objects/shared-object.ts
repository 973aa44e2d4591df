/** What the objects have in common: their keys, and running a script so that it counts once. */
import { RedisUnavailableError } from "../core/errors.js";
import { type GuardKey, idAsKey, readKey } from "../guards/keys.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import { type Step, treatmentOf } from "../redis/step.js";
import type { Attempt } from "../store/lock-store.js";
import { sha256 } from "../util/ids.js";
import { readText } from "../util/input.js";
import { merged } from "../util/merged.js";
import { now } from "../util/time.js";
import { decodeValue } from "../util/values.js";

/** Half of the minute by which a receipt outlasts its sender's tries. */
const LAST_REQUEST_MS = 30_000;
const TOO_LATE = "It is too late to send the change again, which may or may not have been made.";

/** What every script that takes them is told of its sender's tries. */
interface Resending {
  /** For how long the sender may go on trying. */
  resendMs: number;
  /** Whether an earlier try has failed and may yet land, so that even a refusal needs a receipt. */
  keepsRefusal: boolean;
}

interface RunOptions extends Pick<Step, "kind" | "signal" | "onSend"> {
  /** Keys to use in place of the object's own, for a request about several objects of its kind. */
  keysOf?: { names: string[]; suffixes: string[] };
}

export type Run = <T, Args extends ScriptArgs>(
  script: Script<Args>,
  args: NoInfer<Omit<Args, keyof Resending>>,
  readers: Readers<T>,
  options?: RunOptions,
) => Promise<T>;

export interface SharedObject {
  read: Run;
  /** Adds a receipt as the last key, which `lua/include/replay.lua` uses. */
  change: Run;
  /** For a change that may take several requests. They share one receipt, so at most one of them counts. */
  beginChange(retriedForMs?: number): Run;
}

interface Layout {
  /** The name that users know the object by. */
  kind: string;
  space: string;
  /** One suffix for each of the object's keys. */
  suffixes?: string[];
}

export function sharedObject(
  locks: Locks,
  name: string,
  { kind, space, suffixes = [""] }: Layout,
): SharedObject {
  const client = clientOf(locks);
  client.store.assertSingle(kind);
  readText("name", name);

  function runAs(change?: Pick<Attempt, "id" | "ownsId">, retriedForMs = 0): Run {
    // Redis keeps the receipt for as long as the sender may try again. A sender that was frozen for longer must stop.
    const startedAt = now();
    const resendMs = retriedForMs + treatmentOf({}).timeouts * client.timeoutMs;
    let keepsRefusal = false;
    return async (script, given, readers, { keysOf = { names: [name], suffixes }, ...step } = {}) => {
      if (change && now() - startedAt > retriedForMs + LAST_REQUEST_MS)
        throw new RedisUnavailableError(TOO_LATE, "slow");
      const db = client.store.database(kind);
      const keys = keysOf.names.flatMap((each) => keysOf.suffixes.map((end) => db.keys.of(space, each, end)));
      if (change) keys.push(db.keys.of(space, name, `receipt:${change.id}`));
      const args = merged(given, { resendMs, keepsRefusal });
      function onFailure(): void {
        // Calls elsewhere that share the id must still be able to make the change.
        keepsRefusal = args.keepsRefusal = change?.ownsId === true;
      }
      return db.run(script, merged(step, { name, space, keys, args: args as never, onFailure }), readers);
    };
  }
  const beginChange = (retriedForMs?: number): Run => runAs(client.nextId(), retriedForMs);
  return {
    read: (...request) => runAs()(...request),
    change: (...request) => beginChange()(...request),
    beginChange,
  };
}

/** Text, a whole number, or a list of parts. */
export type ObjectId = GuardKey | number | bigint;

/** An id as 32 hex digits, so that a long id takes no more room in Redis than a short one. */
export async function digestOf(argument: string, id: unknown, read = readKey): Promise<string> {
  const key = read(idAsKey(id), argument);
  return (await sha256(JSON.stringify(key))).slice(0, 32);
}

/** Reads what `lua/include/page.lua` wrote. */
export const readPage = <T>(reply: Reply): { mark: string; items: [name: string, value: T][] } => ({
  mark: reply.text(),
  items: reply.rest(() => [reply.text(), decodeValue<T>(reply.text())]),
});
