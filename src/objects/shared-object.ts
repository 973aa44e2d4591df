/** What the objects have in common: their keys, and running a script so that it counts once. */
import { clientOf, type Locks } from "../locks.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import { readText } from "../util/input.js";
import { decodeValue } from "../util/values.js";

type Run = <T, Args extends ScriptArgs>(
  script: Script<Args>,
  args: NoInfer<Args>,
  readers: Readers<T>,
  signal?: AbortSignal,
) => Promise<T>;

export interface SharedObject {
  read: Run;
  /** Adds a receipt as the last key, which `lua/include/replay.lua` uses. */
  change: Run;
}

interface Layout {
  /** The name that users know the object by. */
  kind: string;
  space: string;
  /** One for each of its keys. */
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

  const runWith =
    (allSuffixes: () => string[]): Run =>
    (script, args, readers, signal) => {
      const db = client.store.database(kind);
      const keys = allSuffixes().map((suffix) => db.keys.of(space, name, suffix));
      return db.run(script, { name, keys, args, signal }, readers);
    };
  return {
    read: runWith(() => suffixes),
    change: runWith(() => [...suffixes, `receipt:${client.nextId().id}`]),
  };
}

/** Reads what `lua/include/page.lua` wrote. */
export const readPage = <T>(reply: Reply): { mark: string; items: [name: string, value: T][] } => ({
  mark: reply.text(),
  items: reply.rest(() => [reply.text(), decodeValue<T>(reply.text())]),
});
