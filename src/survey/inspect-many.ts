/** Who holds each of many known names, in few requests. */
import { kindOf, SPACES } from "../core/spaces.js";
import type { Database } from "../redis/database.js";
import type { Reply } from "../redis/reply.js";
import { inspect } from "../redis/scripts/lock.generated.js";
import type { HolderInfo, LockInfo } from "../store/lock-store.js";
import { readStuck } from "../store/stuck-list.js";
import { readLockInfo } from "../store/wire.js";
import type { Target } from "./scan.js";

export interface Inspected extends Target, LockInfo {
  /** The name's callers have lately been kept waiting, or turned away by an old holder. */
  isStuck?: true;
}

export interface Survey {
  /** Only the names that somebody holds or waits for. */
  locks: Inspected[];
  /** A caller that waits for several of the names counts once. */
  waiting: number;
}

/** A caller has the same mark on each of its names. */
interface Marked {
  lock: Inspected;
  holders: { holder: HolderInfo; mark: string }[];
  waiterMarks: string[];
}

// A script locks its keys while it runs, so none takes very many.
const KEYS_A_SCRIPT = 500;

const idOf = ({ kind, name }: Target): string => `${kind} ${name}`;

function readMarked(reply: Reply, target: Target): Marked {
  const lock = { ...target, ...readLockInfo(reply) };
  const holders = lock.holders.map((holder) => ({ holder, mark: `${holder.token} ${reply.text()}` }));
  return { lock, holders, waiterMarks: Array.from({ length: lock.waiters }, () => reply.text()) };
}

async function readAll(db: Database, targets: Target[]): Promise<Marked[]> {
  const size = db.isCluster ? 1 : KEYS_A_SCRIPT;
  const chunks = Array.from({ length: Math.ceil(targets.length / size) }, (_, index) => {
    const chunk = targets.slice(index * size, (index + 1) * size);
    const keys = chunk.map(({ kind, name }) => db.keys.of(SPACES[kind], name));
    const call = { name: [], space: "lock", keys, args: { withMarks: true } };
    return db.run(inspect, call, { locks: (reply) => chunk.map((target) => readMarked(reply, target)) });
  });
  return (await Promise.all(chunks)).flat();
}

/**
 * A multi-lock's record has only the number of its names if they are very long. This gives such a holder the names
 * on which its mark was found. Its token alone would not do, since a stranger granted at the same instant shares it.
 */
function restoreNames(records: Marked[]): void {
  const counted = records.flatMap(({ lock, holders }) =>
    holders.flatMap((marked) => (marked.holder.nameCount ? { ...marked, name: lock.name } : [])),
  );
  const namesByMark = new Map<string, string[]>();
  for (const { mark, name } of counted) namesByMark.set(mark, [...(namesByMark.get(mark) ?? []), name]);
  for (const { mark, holder } of counted) {
    const names = namesByMark.get(mark) ?? [];
    if (names.length > 1) holder.names = names.sort();
  }
}

export async function inspectMany(db: Database, given: Target[]): Promise<Survey> {
  const records = await readAll(db, [...new Map(given.map((target) => [idOf(target), target])).values()]);
  restoreNames(records);
  return {
    locks: records.flatMap(({ lock }) => (lock.holders.length > 0 || lock.waiters > 0 ? lock : [])),
    waiting: new Set(records.flatMap(({ waiterMarks }) => waiterMarks)).size,
  };
}

/** Also reads the names that callers have listed as stuck, whether or not they are among those given. */
export async function inspectWithStuck(db: Database, given: Target[]): Promise<Survey> {
  const stuck = (await readStuck(db)).flatMap(({ space, name }) => {
    const kind = kindOf(space);
    return kind ? { kind, name } : [];
  });
  const ids = new Set(stuck.map(idOf));
  const { locks, waiting } = await inspectMany(db, [...stuck, ...given]);
  return { locks: locks.map((each) => (ids.has(idOf(each)) ? { ...each, isStuck: true } : each)), waiting };
}
