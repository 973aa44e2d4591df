/** How long a last word or a renewal may wait for those of the other holds in its invocation. */
import type { Client } from "../client/client.js";
import { isTight } from "../client/subrequests.js";
import { currentAccount } from "../core/invocation.js";
import { onePer } from "../util/memo.js";

/** What this file needs of an `ActiveLease`. */
interface Held {
  client: Client;
  over: { onAbort(listener: () => void): unknown };
  whenOver(): Promise<void>;
}

const LONGEST_WAIT_MS = 1000;
/** Waiting for a single other hold could save one request, and could cost a second at each of many steps. */
const LEAST_COMPANY = 2;

/** A hold can end at any moment, unless a call inside its work has a hold too. */
const holdsIn = onePer<object, Set<Held>>(() => new Set());
const innerHolds = onePer<Held, { count: number }>(() => ({ count: 0 }));

/** Counts a new hold as company for the others, until it is over. */
export function joinCompany(active: Held, enclosing: Held | undefined): void {
  const { subrequests, patience } = active.client;
  const invocation = currentAccount(subrequests())?.invocation;
  // A batch's holds keep their own pace, and most of them are only waiting in line.
  if (!invocation || patience) return;
  holdsIn(invocation).add(active);
  active.over.onAbort(() => holdsIn(invocation).delete(active));
  if (!enclosing) return;
  innerHolds(enclosing).count++;
  active.whenOver().then(() => innerHolds(enclosing).count--);
}

/** 0 unless the invocation is short of subrequests, and other holds may soon have something to send. */
export function companyWaitMs(active: Held): number {
  const subrequests = active.client.subrequests();
  const invocation = currentAccount(subrequests)?.invocation;
  if (!invocation || !isTight(subrequests, invocation.spent, holdsIn(invocation).size)) return 0;
  let company = 0;
  for (const other of holdsIn(invocation)) {
    if (other !== active && innerHolds(other).count === 0 && ++company >= LEAST_COMPANY)
      return LONGEST_WAIT_MS;
  }
  return 0;
}
