/** `list` and `inspect`. */
import type { LockKind } from "../core/spaces.js";
import type { Locks } from "../locks/create-locks.js";
import type { ListOptions, LockPage } from "../locks/inspection.js";
import type { HolderInfo } from "../store/lock-store.js";
import type { Input } from "./arguments.js";
import { connect } from "./connection.js";
import { EXIT } from "./failure.js";
import { answer, duration, table } from "./output.js";

type NamedLock = LockPage["locks"][number];

// Every page is billed, and a database may hold millions of other keys.
const MOST_PAGES = 200;

/** Many pages of `list` as one, in order of name. It has a cursor if it stopped before the end. */
export async function search(locks: Locks, options: ListOptions): Promise<LockPage> {
  const found = new Map<string, NamedLock>();
  let cursor = options.cursor ?? undefined;
  for (let pages = 0; pages < MOST_PAGES; pages++) {
    const page = await locks.list({ ...options, cursor });
    for (const lock of page.locks) found.set(lock.name, lock);
    cursor = page.cursor;
    if (!cursor) break;
  }
  return { locks: [...found.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), cursor };
}

function modeOf({ mode, permits, limit, names, isHandedOff }: HolderInfo): string {
  const parts = [
    limit ? `${permits} of ${limit}` : mode,
    names && `${names.length} names`,
    isHandedOff && "handed off",
  ];
  return parts.filter(Boolean).join(", ");
}

function rowsOf({ name, holders, waiters }: NamedLock): (string | number)[][] {
  if (holders.length === 0) return [[name, "-", "free", "-", "-", waiters]];
  return holders.map((holder) => {
    const { token, heldMs, remainingMs, label } = holder;
    return [name, token, modeOf(holder), duration(heldMs), duration(remainingMs), waiters, label];
  });
}

const tableOf = (locks: NamedLock[]): string[] =>
  table([["NAME", "TOKEN", "MODE", "HELD", "LEFT", "WAITERS", "LABEL"], ...locks.flatMap(rowsOf)]);

export async function list({ subject, options }: Input): Promise<number> {
  const { locks, place } = connect(options);
  const kind = options.kind as LockKind | undefined;
  const page = await search(locks, { kind, prefix: subject, includeUnheld: true, cursor: options.cursor });
  answer(options, page, [
    ...(page.locks.length > 0 ? tableOf(page.locks) : [`Found nothing held on ${place}.`]),
    ...(page.cursor ? [`There are more keys to search. To go on, add --cursor ${page.cursor}`] : []),
  ]);
  return EXIT.ok;
}

export async function inspect({ subject: name, options }: Input): Promise<number> {
  const lock = { name, ...(await connect(options).locks.inspect(name)) };
  const together = lock.holders.flatMap(({ token, names }) =>
    names ? [`${token} holds ${names.join(", ")}`] : [],
  );
  answer(options, lock, [...tableOf([lock]), ...together]);
  return EXIT.ok;
}
