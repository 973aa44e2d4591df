/** SCAN goes as a plain command: in a script it would lock a whole Upstash database. */
import { newId } from "../util/ids.js";
import { refuse } from "../util/input.js";
import type { Command } from "./connection.js";
import type { Database } from "./database.js";

export interface ScanPage {
  cursor: string | undefined;
  keys: string[];
}

// One for each hex digit. None ends a key, or means anything between brackets.
const NONCE_MARKS = "!#$&()+,;<=>|~'`";

/**
 * SCAN takes no spare argument, so the nonce that keeps a `fetch` cache from answering goes in the pattern, as
 * other characters that a key might end with, though none does.
 */
function withNonce(pattern: string): string {
  const nonce = newId().replace(/./g, (digit) => NONCE_MARKS.charAt(Number.parseInt(digit, 16)));
  return pattern.replace(/\[([^[]+)\]$|.$/, (last, choices) => `[${choices ?? last}${nonce}]`);
}

/** A cluster's masters are walked in turn. The last digits of its cursor count the masters that are done. */
const MASTER_DIGITS = 3;

function cursorAfter(db: Database, master: number, next: string): string | undefined {
  if (!db.isCluster) return next === "0" ? undefined : next;
  const done = next === "0" ? master + 1 : master;
  return done < db.masters.length ? next + String(done).padStart(MASTER_DIGITS, "0") : undefined;
}

/** The keys that match `pattern`, among about `count` more of the database's. */
export function scanKeys(
  db: Database,
  space: string,
  pattern: string,
  cursor: string,
  count: number,
): Promise<ScanPage> {
  const master = db.isCluster ? Number(cursor.slice(-MASTER_DIGITS)) : 0;
  const from = db.isCluster ? cursor.slice(0, -MASTER_DIGITS) || "0" : cursor;
  const refuseCursor = (): never => refuse("cursor", "the cursor of an earlier page", cursor);
  if (db.masters.length > 0 && master >= db.masters.length) refuseCursor();
  const start = pattern.slice(0, pattern.indexOf("*"));
  const isKey = (key: unknown): boolean => typeof key === "string" && key.startsWith(start);

  function read(reply: unknown): ScanPage {
    const [given, keys] = Array.isArray(reply) ? reply : [];
    // The client makes a number of a cursor, but only if that keeps its digits.
    const next = String(given);
    if (!/^\d{1,20}$/.test(next) || !Array.isArray(keys) || !keys.every(isKey)) {
      throw new Error("The reply was not one that SCAN gives");
    }
    return { cursor: cursorAfter(db, master, next), keys };
  }

  const command = (): Command => ["SCAN", from, "MATCH", withNonce(pattern), "COUNT", String(count)];
  return db.query(command, read, { space, master }).catch((error) => {
    if (!/invalid cursor/i.test(String(error))) throw error;
    return refuseCursor();
  });
}
