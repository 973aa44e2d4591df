/** What the objects have in common: their keys, and running a script so that it counts once. */
import { type GuardKey, idAsKey, readKey } from "../guards/keys.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import type { Attempt } from "../store/lock-store.js";
import { sha256 } from "../util/ids.js";
import { readText } from "../util/input.js";
import { ignore } from "../util/time.js";
import { decodeValue } from "../util/values.js";

interface RunOptions {
  signal?: AbortSignal | undefined;
  onSend?: (() => void) | undefined;
  /** Called when a try of a change fails and may yet land, unless other calls share the change's id. */
  onDoubt?: () => void;
  /** How many request timeouts the call may take in all. */
  timeouts?: number;
  /** The suffixes of keys that only this request needs. They follow the object's own. */
  alsoKeys?: string[];
}

export type Run = <T, Args extends ScriptArgs>(
  script: Script<Args>,
  args: NoInfer<Args>,
  readers: Readers<T>,
  options?: RunOptions,
) => Promise<T>;

export interface SharedObject {
  read: Run;
  /** Adds a receipt as the last key, which `lua/include/replay.lua` uses. */
  change: Run;
  /** For a change that may take several requests. They share one receipt, so at most one of them counts. */
  beginChange(): Run;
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

  const runAs =
    (change?: Pick<Attempt, "id" | "ownsId">): Run =>
    (script, args, readers, { onDoubt = ignore, alsoKeys = [], ...options } = {}) => {
      const db = client.store.database(kind);
      const receipt = change ? [`receipt:${change.id}`] : [];
      const keys = [...suffixes, ...alsoKeys, ...receipt].map((suffix) => db.keys.of(space, name, suffix));
      const onFailure = change?.ownsId ? onDoubt : ignore;
      return db.run(script, { ...options, name, space, keys, args, onFailure }, readers);
    };
  const beginChange = (): Run => runAs(client.nextId());
  return { read: runAs(), change: (...request) => beginChange()(...request), beginChange };
}

/** Text, a whole number, or a list of parts. */
export type ObjectId = GuardKey | number | bigint;

/** An id as 32 hex digits, so that a long id takes no more room in Redis than a short one. */
export async function digestOf(argument: string, id: unknown): Promise<string> {
  const key = readKey(idAsKey(id), argument);
  return (await sha256(JSON.stringify(key))).slice(0, 32);
}

/** Reads what `lua/include/page.lua` wrote. */
export const readPage = <T>(reply: Reply): { mark: string; items: [name: string, value: T][] } => ({
  mark: reply.text(),
  items: reply.rest(() => [reply.text(), decodeValue<T>(reply.text())]),
});
