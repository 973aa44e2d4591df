import { now } from "../util/time.js";

const MOST_REMEMBERED = 1000;
/** A record lasts at least this long after its last use. */
const RECORD_LIFE_MS = 60_000;

const lastUses = new Map<string, number>();

/**
 * A guess at whether a lock has no record, from what this process has used. A right guess saves Redis one command
 * and a wrong one costs it one, but neither changes any answer.
 */
export function isFirstUseLately(key: string): boolean {
  const lastUse = lastUses.get(key);
  lastUses.delete(key);
  lastUses.set(key, now());
  if (lastUses.size > MOST_REMEMBERED) lastUses.delete(lastUses.keys().next().value as string);
  return lastUse === undefined || now() - lastUse > RECORD_LIFE_MS;
}
