/** Who holds each of many known names, in few requests. */
import { kindOf, SPACES } from "../core/spaces.js";
import type { Database } from "../redis/database.js";
import { inspect } from "../redis/scripts/lock.generated.js";
import { holdIds, waiterMarks } from "../redis/scripts/survey.generated.js";
import type { HolderInfo, LockInfo } from "../store/lock-store.js";
import { readStuck } from "../store/stuck-list.js";
import { readLockInfo } from "../store/wire.js";
import type { Target } from "./scan.js";

export interface SurveyedHolder extends HolderInfo {
  /** No record of it has its names or their number, so `names` has only those that were found. */
  mayHaveMoreNames?: true;
}

export interface Inspected extends Target, LockInfo {
  holders: SurveyedHolder[];
  /** Its callers have lately been kept waiting, or turned away by an old holder. */
  isStuck?: true;
}

interface NamedHolder {
  name: string;
  holder: SurveyedHolder;
}

// A script locks its keys while it runs, so none takes very many.
const KEYS_A_SCRIPT = 500;

const idOf = ({ kind, name }: Target): string => `${kind} ${name}`;

async function inChunks<T, R>(items: T[], read: (chunk: T[]) => Promise<R[]>): Promise<R[]> {
  const chunks = Array.from({ length: Math.ceil(items.length / KEYS_A_SCRIPT) }, (_, index) =>
    items.slice(index * KEYS_A_SCRIPT, (index + 1) * KEYS_A_SCRIPT),
  );
  return (await Promise.all(chunks.map(read))).flat();
}

/** The items that have the same key as another, in their groups. */
function alike<T>(items: T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<unknown, T[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()].filter((group) => group.length > 1);
}

function read(db: Database, targets: Target[], isOfClaims: boolean): Promise<Inspected[]> {
  return inChunks(targets, (chunk) => {
    const keys = chunk.map(({ kind, name }) => db.keys.of(SPACES[kind], name));
    return db.run(
      inspect,
      { name: [], space: "lock", keys, args: { isOfClaims } },
      { locks: (reply) => chunk.map((target) => ({ ...target, ...readLockInfo(reply) })) },
    );
  });
}

/**
 * A multi-lock's record lacks its names if they are very long. Its holder has one token on all of them,
 * but so may strangers who were granted at the same instant. Only the hold's id is proof.
 */
async function restoreNames(db: Database, locks: Inspected[]): Promise<void> {
  const all = locks.flatMap(({ name, holders }) => holders.map((holder) => ({ name, holder })));
  const suspects: NamedHolder[] = alike(all, ({ holder }) => holder.token)
    .filter((group) => group.some(({ holder }) => !holder.names))
    .flat()
    .slice(0, 4 * KEYS_A_SCRIPT);
  const identified = await inChunks(suspects, (chunk) => {
    const keys = chunk.map(({ name }) => db.keys.of("lock", name));
    const args = { tokens: chunk.map(({ holder }) => String(holder.token)) };
    return db.run(
      holdIds,
      { name: [], space: "lock", keys, args },
      { ids: (reply) => chunk.map((suspect) => ({ ...suspect, id: reply.text().split(/[#!]/)[1] })) },
    );
  });
  const live = identified.filter(({ id }) => id);
  for (const group of alike(live, ({ id }) => id)) {
    const names = [...new Set(group.flatMap(({ name, holder }) => holder.names ?? name))].sort();
    const isCounted = group.some(({ holder }) => holder.names || holder.nameCount);
    for (const { holder } of group)
      Object.assign(holder, { names }, !isCounted && { mayHaveMoreNames: true });
  }
}

/** Leaves out the names that nobody holds or waits for. */
export async function inspectMany(db: Database, given: Target[]): Promise<Inspected[]> {
  const targets = [...new Map(given.map((target) => [idOf(target), target])).values()];
  const isLock = ({ kind }: Target): boolean => kind === "lock";
  const guarded = targets.filter((target) => !isLock(target));
  const [locks, claims] = await Promise.all([
    read(db, targets.filter(isLock), false),
    read(db, guarded, true),
  ]);
  await restoreNames(db, locks);
  return [...locks, ...claims].filter(({ holders, waiters }) => holders.length > 0 || waiters > 0);
}

/** The same, with the names that callers have listed as stuck, whether or not they are among those given. */
export async function inspectWithStuck(db: Database, given: Target[]): Promise<Inspected[]> {
  const stuck = (await readStuck(db)).flatMap(({ space, name }) => {
    const kind = kindOf(space);
    return kind ? { kind, name } : [];
  });
  const ids = new Set(stuck.map(idOf));
  const inspected = await inspectMany(db, [...stuck, ...given]);
  return inspected.map((each) => (ids.has(idOf(each)) ? { ...each, isStuck: true } : each));
}

/** A caller that waits for several of the names counts once. */
export async function countWaiting(db: Database, inspected: Inspected[]): Promise<number> {
  const awaited = inspected.filter(({ waiters }) => waiters > 0);
  if (awaited.length < 2) return awaited[0]?.waiters ?? 0;
  const marks = await inChunks(awaited, (chunk) => {
    const keys = chunk.map(({ kind, name }) => db.keys.of(SPACES[kind], name));
    const call = { name: [], space: "lock", keys, args: {} };
    return db.run(waiterMarks, call, { marks: (reply) => reply.rest(() => reply.text()) });
  });
  return new Set(marks).size;
}
