/** One walk of the database that finds the records of every kind. */
import { type LockKind, SPACES } from "../core/spaces.js";
import type { Database } from "../redis/database.js";
import { scanKeys } from "../redis/scan.js";
import { now } from "../util/time.js";

export interface Target {
  kind: LockKind;
  name: string;
}

export interface Scan<Found = Target> {
  found: Found[];
  cursor?: string;
  /** About how many keys this call looked at. */
  scannedKeys: number;
  /** How many keys the database has. Given only by a walk's first call, and only if that call gives a cursor. */
  totalKeys?: number;
}

export const KEYS_A_PAGE = 1000;
const ENOUGH_NAMES = 1000;
const ENOUGH_MS = 1000;

const KINDS = Object.keys(SPACES) as LockKind[];

/** The lock or claim that a key is the record of. An object's key has none, nor has a key under a longer prefix. */
function targetsAt({ keys }: Database, key: string): Target[] {
  const name = keys.nameIn(key);
  return KINDS.filter((kind) => name && keys.of(SPACES[kind], name) === key).map((kind) => ({ kind, name }));
}

async function countKeys(db: Database): Promise<number> {
  const sizes = Array.from({ length: db.masters.length || 1 }, (_, master) =>
    db.query(() => ["DBSIZE"], Number, { kind: "aside", master }),
  );
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size);
}

/** Some of the names are idle, since a record outlives its last holder by a minute. */
export const scan = (db: Database, from: string | undefined, pages: number): Promise<Scan> =>
  walk(db, db.keys.patternFor("*", ""), { from, pages }, (key) => targetsAt(db, key));

/** Reads up to `pages` pages of the keys that match `pattern`, and gives what `foundAt` makes of each key. */
export async function walk<Found>(
  db: Database,
  pattern: string,
  { from, pages }: { from: string | undefined; pages: number },
  foundAt: (key: string) => Found[],
): Promise<Scan<Found>> {
  const until = now() + ENOUGH_MS;
  const found: Found[] = [];
  let cursor = from;
  let read = 0;
  do {
    const page = await scanKeys(db, "lock", pattern, cursor ?? "0", KEYS_A_PAGE);
    found.push(...page.keys.flatMap(foundAt));
    cursor = page.cursor;
  } while (++read < pages && cursor && found.length < ENOUGH_NAMES && now() < until);

  // The size only feeds a progress bar, so a token that may not ask for it still gets its page.
  const size = cursor && !from ? await countKeys(db).catch(() => undefined) : undefined;
  return {
    found,
    scannedKeys: read * KEYS_A_PAGE,
    ...(cursor && { cursor }),
    ...(typeof size === "number" && { totalKeys: size }),
  };
}
