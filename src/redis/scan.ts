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
  return `${pattern.slice(0, -1)}[${pattern.at(-1)}${nonce}]`;
}

/** The keys that match `pattern`, among about `count` more of the database's. */
export function scanKeys(
  db: Database,
  space: string,
  pattern: string,
  cursor: string,
  count: number,
): Promise<ScanPage> {
  const start = pattern.slice(0, pattern.indexOf("*"));
  const isKey = (key: unknown): boolean => typeof key === "string" && key.startsWith(start);

  function read(reply: unknown): ScanPage {
    const [given, keys] = Array.isArray(reply) ? reply : [];
    // The client makes a number of a cursor, but only if that keeps its digits.
    const next = String(given);
    if (!/^\d{1,20}$/.test(next) || !Array.isArray(keys) || !keys.every(isKey)) {
      throw new Error("The reply was not one that SCAN gives");
    }
    return { cursor: next === "0" ? undefined : next, keys };
  }

  const command = (): Command => ["SCAN", cursor, "MATCH", withNonce(pattern), "COUNT", String(count)];
  return db.query(command, read, { space }).catch((error) => {
    if (!/invalid cursor/i.test(String(error))) throw error;
    return refuse("cursor", "the cursor of an earlier page", cursor);
  });
}
