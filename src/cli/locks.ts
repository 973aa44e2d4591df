/** `list` and `inspect`. */
import { kindOf, type LockKind, spaceOf } from "../core/spaces.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import type { ListOptions, LockPage } from "../locks/inspection.js";
import type { HolderInfo } from "../store/lock-store.js";
import { inspectWithStuck } from "../survey/inspect-many.js";
import type { Input } from "./arguments.js";
import { connect } from "./connection.js";
import { EXIT } from "./failure.js";
import { answer, duration, table } from "./output.js";

type NamedLock = LockPage["locks"][number] & { isStuck?: true };

// Every page is billed, and a database may hold millions of other keys.
const MOST_PAGES = 200;

const byName = (a: NamedLock, b: NamedLock): number => (a.name < b.name ? -1 : 1);

/** Many pages of `list` as one, in order of name. The result has a cursor if some keys were not searched. */
export async function search(locks: Locks, options: ListOptions, enough = Infinity): Promise<LockPage> {
  const found = new Map<string, NamedLock>();
  let cursor = options.cursor ?? undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await locks.list({ ...options, cursor });
    for (const lock of page.locks) found.set(lock.name, lock);
    cursor = page.cursor;
    if (!cursor || found.size >= enough) break;
  }
  return { locks: [...found.values()].sort(byName), cursor };
}

/** The names whose callers are held up. Redis keeps a list of those, so no search is needed. */
async function stuckAmong(locks: Locks, { kind = "lock", prefix = "" }: ListOptions): Promise<NamedLock[]> {
  const wanted = kindOf(spaceOf(kind));
  const stuck = await inspectWithStuck(clientOf(locks).store.database("list"), []);
  return stuck.locks
    .flatMap(({ kind, ...lock }) =>
      kind === wanted && lock.isStuck && lock.name.startsWith(prefix) ? lock : [],
    )
    .sort((a, b) => b.waiters - a.waiters || byName(a, b));
}

function modeOf({ mode, permits, limit, names, nameCount = names?.length, isHandedOff }: HolderInfo): string {
  const parts = [
    limit ? `${permits} of ${limit}` : mode,
    nameCount && `${nameCount} names`,
    isHandedOff && "handed off",
  ];
  return parts.filter(Boolean).join(", ");
}

function rowsOf({ name, holders, waiters: queued }: NamedLock): (string | number)[][] {
  // One waiter in Redis may stand for a whole line of callers in its process.
  const waiters = queued > 0 ? `${queued}+` : 0;
  if (holders.length === 0) return [[name, "-", "free", "-", "-", waiters]];
  return holders.map((holder) => {
    const { token, heldMs, remainingMs, label } = holder;
    return [name, token, modeOf(holder), duration(heldMs), duration(remainingMs), waiters, label];
  });
}

const tableOf = (locks: NamedLock[]): string[] =>
  table([["NAME", "TOKEN", "MODE", "HELD", "LEFT", "WAITERS", "LABEL"], ...locks.flatMap(rowsOf)]);

export async function list({ subject, options }: Input): Promise<number> {
  const { locks, place } = await connect(options);
  const kind = options.kind as LockKind | undefined;
  const which = { kind, prefix: subject };
  const page = await search(locks, { ...which, includeUnheld: true, cursor: options.cursor });
  const stuck = options.cursor ? [] : await stuckAmong(locks, which);
  const stuckNames = new Set(stuck.map(({ name }) => name));
  const all = [...stuck, ...page.locks.filter(({ name }) => !stuckNames.has(name))];
  const extent = page.cursor || options.cursor ? "among the keys searched " : "";
  answer(options, { ...page, locks: all }, [
    ...(all.length > 0 ? tableOf(all) : [`Found nothing held ${extent}on ${place}.`]),
    ...(page.cursor ? [`There are more keys to search. To go on, add --cursor ${page.cursor}`] : []),
  ]);
  return EXIT.ok;
}

export async function inspect({ subject: name, options }: Input): Promise<number> {
  const lock = { name, ...(await (await connect(options)).locks.inspect(name)) };
  const together = lock.holders.flatMap(({ token, names }) =>
    names ? [`${token} holds ${names.join(", ")}`] : [],
  );
  answer(options, lock, [...tableOf([lock]), ...together]);
  return EXIT.ok;
}
