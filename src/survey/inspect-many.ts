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
  /** The name has been noted as stuck, and callers still wait or its present holder has turned some away. */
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
  hasTurnedAway: boolean;
}

// A script locks its keys while it runs, so none takes very many.
const KEYS_A_SCRIPT = 500;

const idOf = ({ kind, name }: Target): string => `${kind} ${name}`;

function readMarked(reply: Reply, target: Target): Marked {
  const lock = { ...target, ...readLockInfo(reply) };
  const holders = lock.holders.map((holder) => ({ holder, mark: `${holder.token} ${reply.text()}` }));
  const waiterMarks = Array.from({ length: lock.waiters }, () => reply.text());
  return { lock, holders, waiterMarks, hasTurnedAway: reply.integer() === 1 };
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

/** `noted` are names from the list of stuck ones, which are read whether or not they are among those given. */
export async function inspectMany(db: Database, given: Target[], noted: Target[] = []): Promise<Survey> {
  const targets = new Map([...noted, ...given].map((target) => [idOf(target), target]));
  const records = await readAll(db, [...targets.values()]);
  restoreNames(records);
  const notedIds = new Set(noted.map(idOf));
  // A note outlasts the holder that caused it, and must not put the blame on a successor.
  for (const { lock, hasTurnedAway } of records)
    if (notedIds.has(idOf(lock)) && (lock.waiters > 0 || hasTurnedAway)) lock.isStuck = true;
  return {
    locks: records.flatMap(({ lock }) => (lock.holders.length > 0 || lock.waiters > 0 ? lock : [])),
    waiting: new Set(records.flatMap(({ waiterMarks }) => waiterMarks)).size,
  };
}

export async function inspectWithStuck(db: Database, given: Target[]): Promise<Survey> {
  const stuck = (await readStuck(db)).flatMap(({ space, name }) => {
    const kind = kindOf(space);
    return kind ? { kind, name } : [];
  });
  return inspectMany(db, given, stuck);
}
