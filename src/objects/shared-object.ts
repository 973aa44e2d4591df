/** What the objects have in common: their keys, and running a script so that it counts once. */
import type { Client } from "../client/client.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { Readers, Reply } from "../redis/reply.js";
import type { Script, ScriptArgs } from "../redis/script.js";
import { readText } from "../util/input.js";
import { ignore } from "../util/time.js";
import { decodeValue } from "../util/values.js";

interface RunOptions {
  signal?: AbortSignal | undefined;
  /** Called as a try of a change fails, and so may yet land. Not if calls elsewhere share its id. */
  onDoubt?: () => void;
}

type Run = <T, Args extends ScriptArgs>(
  script: Script<Args>,
  args: NoInfer<Args>,
  readers: Readers<T>,
  options?: RunOptions,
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
    (nextId?: Client["nextId"]): Run =>
    (script, args, readers, { signal, onDoubt = ignore } = {}) => {
      const db = client.store.database(kind);
      const change = nextId?.();
      const allSuffixes = change ? [...suffixes, `receipt:${change.id}`] : suffixes;
      const keys = allSuffixes.map((suffix) => db.keys.of(space, name, suffix));
      return db.run(
        script,
        { name, space, keys, args, signal, onFailure: change?.ownsId ? onDoubt : ignore },
        readers,
      );
    };
  return { read: runWith(), change: runWith(() => client.nextId()) };
}

/** Reads what `lua/include/page.lua` wrote. */
export const readPage = <T>(reply: Reply): { mark: string; items: [name: string, value: T][] } => ({
  mark: reply.text(),
  items: reply.rest(() => [reply.text(), decodeValue<T>(reply.text())]),
});
