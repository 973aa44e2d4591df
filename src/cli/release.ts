import type { LockKind } from "../core/spaces.js";
import { spaceOf } from "../core/spaces.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { inspectMany } from "../survey/inspect-many.js";
import { readInteger } from "../util/input.js";
import type { Input } from "./arguments.js";
import { connect } from "./connection.js";
import { EXIT, Failure } from "./failure.js";
import { search } from "./locks.js";
import { answer } from "./output.js";

interface Extent {
  names: string[];
  /** False if the database was too large to search for all of them. */
  isComplete: boolean;
}

/** Every name that the holder with this token holds together with `name`. */
async function extentOf(locks: Locks, name: string, token: number): Promise<Extent> {
  const hasToken = (holder: { token: number }): boolean => holder.token === token;
  const holder = (await locks.inspect(name)).holders.find(hasToken);
  if (!holder?.nameCount) return { names: holder?.names ?? [name], isComplete: true };

  // Names that are very long are not stored, so the other holders of this token are candidates.
  const page = await search(locks, {});
  const others = page.locks.filter((lock) => lock.holders.some(hasToken)).map((lock) => lock.name);
  const targets = [name, ...others].map((each) => ({ kind: "lock", name: each }) as const);
  const inspected = await inspectMany(clientOf(locks).store.database("release"), targets);
  const names = inspected.find((lock) => lock.name === name)?.holders.find(hasToken)?.names;
  return { names: names ?? [name], isComplete: !page.cursor || names?.length === holder.nameCount };
}

export async function release({ subject: name, options }: Input): Promise<number> {
  if (options.token === undefined) {
    throw new Failure(
      EXIT.usage,
      "release needs --token, so that it cannot free a later holder. list, inspect and peek show the token.",
    );
  }
  const token = readInteger("--token", options.token, 1);
  const kind = (options.kind ?? "lock") as LockKind;
  const { locks } = connect(options);
  const { names, isComplete } =
    spaceOf(kind) === "lock" ? await extentOf(locks, name, token) : { names: [name], isComplete: true };
  const released = await locks.forceRelease(names, { token, kind });
  answer(options, { released, names: released ? names : [], isComplete }, [
    released ? `Released ${names.join(", ")}.` : `Nothing was released: no holder of ${name} has that token.`,
    ...(isComplete
      ? []
      : ["The database is too large to search whole, so this holder may have other names."]),
  ]);
  return released ? EXIT.ok : EXIT.no;
}
