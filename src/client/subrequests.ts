/**
 * How the calls of an invocation share its subrequests. The program's own fetches spend the same budget unseen, and a
 * paid Worker often leaves the default. So the count spaces polls and gathers last words, and withholds neither.
 */
import { isOnWorkers } from "../core/platform.js";
import { spacingMs } from "../util/backoff.js";
import { readInteger } from "../util/input.js";

export const FREE_PLAN_SUBREQUESTS = 50;

/** The most that a wait takes, of which the first half come as promptly as if there were no limit. */
const WAIT_SHARE = 0.5;
/** Kept for the last word, which is the release or the record, and for its retries. */
const LAST_WORD_SHARE = 0.2;
/** For recording a batch's finished items on the way. */
const CHECKPOINT_SHARE = 0.16;
/** A wait plans with at least this much, whatever the other calls have spent. */
const LEAST_LEFT_SHARE = 0.6;
const TIGHT_SHARE = 0.3;
const LONGEST_SLEEP_MS = 3_600_000;

/** A function, so that the platform is asked only once a call is made. */
export function readSubrequests(given: unknown): () => number {
  if (given === undefined) return () => (isOnWorkers() ? FREE_PLAN_SUBREQUESTS : Infinity);
  const subrequests = Number(given) === Infinity ? Infinity : readInteger("subrequests", given, 10);
  return () => subrequests;
}

/** The shortest sleep with which a wait's share lasts to its end. `perPoll` is the most that one poll takes. */
export function affordableSleepMs(
  subrequests: number,
  { spent, perPoll }: { spent: number; perPoll: number },
  { waitedMs, leftMs }: { waitedMs: number; leftMs: number },
): number {
  const share = subrequests * WAIT_SHARE;
  if (spent + perPoll < share / 2) return 0;
  const pollsLeft = Math.floor((share - spent) / perPoll) - 1;
  return Math.ceil(spacingMs(waitedMs, Math.min(leftMs, LONGEST_SLEEP_MS), pollsLeft));
}

/** How many more a call may make before only its last word is left. */
export const spareRequests = (subrequests: number, spent: number): number =>
  subrequests * (1 - LAST_WORD_SHARE) - spent;

/** How many of a batch's items are worth a request of their own to record. */
export const itemsPerRecord = (subrequests: number, items: number): number =>
  Math.ceil(items / (subrequests * CHECKPOINT_SHARE));

/** An invocation that has got past its supposed limit has a higher one, and then only a call's own requests count. */
export const leftForWait = (subrequests: number, spentByAll: number, spentByWait: number): number =>
  spentByAll > subrequests
    ? subrequests
    : Math.max(subrequests * LEAST_LEFT_SHARE, subrequests - Math.max(0, spentByAll - spentByWait));

/** Whether a request for each hold's last word would take more than the invocation can spare. */
export const isTight = (subrequests: number, spent: number, holds: number): boolean =>
  spent < subrequests && spent + holds > subrequests * TIGHT_SHARE;
