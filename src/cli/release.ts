import { type LockKind, spaceOf } from "../core/spaces.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { HolderInfo } from "../store/lock-store.js";
import { inspectWithStuck } from "../survey/inspect-many.js";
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

/** The holder of `name` with this token. If its record lacks its names, it has those among `others` and the stuck. */
async function holderOf(
  locks: Locks,
  name: string,
  token: number,
  others: string[] = [],
): Promise<HolderInfo | undefined> {
  const targets = [name, ...others].map((each) => ({ kind: "lock", name: each }) as const);
  const survey = await inspectWithStuck(clientOf(locks).store.database("release"), targets);
  const lock = survey.locks.find((each) => each.kind === "lock" && each.name === name);
  return lock?.holders.find((holder) => holder.token === token);
}

/** Every name that the holder with this token holds together with `name`. */
async function extentOf(locks: Locks, name: string, token: number): Promise<Extent> {
  const holder = await holderOf(locks, name, token);
  if (!holder?.nameCount) return { names: holder?.names ?? [name], isComplete: true };

  // Names that are very long are not stored, so the other holders of this token are candidates.
  const page = await search(locks, {});
  const others = page.locks.flatMap((lock) =>
    lock.holders.some((each) => each.token === token) ? lock.name : [],
  );
  const names = (await holderOf(locks, name, token, others))?.names ?? [name];
  return { names, isComplete: !page.cursor || names.length === holder.nameCount };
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
  const { locks } = await connect(options);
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
