/** Which callers share their lines, and how long a line trusts its holder. */
import type { Client } from "../client/client.js";
import { isTight } from "../client/subrequests.js";
import { type Invocation, invocationOfThisRun } from "../core/invocation.js";
import { isIsolated } from "../core/platform.js";
import { sharedByCopies } from "../util/copies.js";
import { onePer } from "../util/memo.js";

/** Most holds have ended by then, and a forced release is still noticed promptly. */
export const TRUSTED_MS = 250;
const TRUSTED_WHEN_FRUGAL_MS = 2000;

const wholeProcess = sharedByCopies("lines", { owner: {} });
/** By owner, then by store, then by name. */
const linesOf = onePer((_owner: object) => onePer((_store: object) => new Map<string, unknown>()));

export function linesFor<Line>({ store }: Client, invocation: Invocation | undefined): Map<string, Line> {
  // In an outage a new call fails fast, and does not wait behind the earlier ones that are riding it out.
  const owner = store.isDown ? invocationOfThisRun() : (isIsolated() && invocation) || wholeProcess.owner;
  return linesOf(owner)(store) as Map<string, Line>;
}

/** For code that has ended holds behind their holders' backs. Later callers start new lines, and so ask Redis at once. */
export function forgetLines(): void {
  wholeProcess.owner = {};
}

/** An invocation that is short of subrequests leaves it to the holder's own renewals to notice a loss. */
export function trustedMsFor(client: Client, invocation: Invocation | undefined): number {
  const subrequests = client.subrequests();
  if (subrequests === Infinity) return TRUSTED_MS;
  return isTight(subrequests, invocation?.spent ?? 0, 0) ? Infinity : TRUSTED_WHEN_FRUGAL_MS;
}
