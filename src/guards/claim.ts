/** Claiming a key for one run. */

import { type Answer, waitForGrant } from "../acquire/attempt.js";
import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import type { Client } from "../client/client.js";
import { LockBusyError } from "../core/errors.js";
import { SPACES } from "../core/spaces.js";
import type { CoveredWork } from "../lease/covered-work.js";
import type { Completion } from "../lease/last-step.js";
import { lentLeaseOf } from "../lease/lease.js";
import { keep } from "../lease/run.js";
import type { Lease } from "../lease/types.js";
import { withdraw } from "../lease/withdraw.js";
import type { Step } from "../redis/step.js";
import type { Grant } from "../store/hold.js";
import type { Attempt } from "../store/lock-store.js";
import { describeName, type LockSpec } from "../store/spec.js";
import { merged } from "../util/merged.js";
import { type Poll, pollDelayMs } from "../util/poll.js";
import { pollClaim, type Seen, type Unclaimed } from "./claim-poll.js";
import type { ClaimRequest } from "./options.js";
import { completionOf, type Result } from "./record.js";
import { type SharedPolls, sharePolls } from "./shared-polls.js";
import { enclosingTokens, noteGuard } from "./steps.js";

/** The most that `maxHold` can be. */
const LONGEST_RUN_MS = 86_400_000;

export function ownRunError({ name }: LockSpec, retryAfterMs = 1): LockBusyError {
  const message = `The key ${describeName(name)} is that of the enclosing run. A guard cannot \`reenter\`.`;
  return new LockBusyError(message, retryAfterMs, { lock: name });
}

/**
 * Whether a load, whose own claims have `ownTokens`, should stop waiting for another load. In a ring of loads that wait
 * for each other, the oldest always waits for a newer one. So only a wait for a newer load needs a bound.
 */
const mayBeDeadlock = (ownTokens: number[], awaitedRun: number, isOverdue: boolean): boolean =>
  ownTokens.some((own) => own === awaitedRun || (isOverdue && own < awaitedRun));

export async function askForClaim(client: Client, request: ClaimRequest): Promise<Grant | Unclaimed> {
  const db = client.store.database("guard");
  const { spec, takesStale = false, failsFast } = request;
  let awaitedToken = 0;
  let hasMissedAnswer = false;
  let shared: SharedPolls | undefined;
  const isOwnRun = isHeldByEnclosingCall(client, spec);
  const waitMs = request.outlastsRun ? LONGEST_RUN_MS : request.waitMs;
  const ownTokens = request.outlastsRun ? enclosingTokens(spec.space) : [];
  const outageMs = failsFast ? 0 : request.waitMs;

  function onFailure(): void {
    hasMissedAnswer = true;
  }

  async function ask(attempt: Attempt, poll: Poll & Step): Promise<Answer<Unclaimed>> {
    const sendOwn = (): Promise<Seen> =>
      pollClaim(db, request, attempt, merged(poll, { onFailure }), awaitedToken);
    // A try that went unanswered may have won the claim, which only a poll under the same id can find out.
    const seen = await (shared && !poll.isLast && !hasMissedAnswer ? shared.ask(poll, sendOwn) : sendOwn());
    // Finding a record leaves no receipt, so a late copy of the request could claim the key for nobody.
    if (hasMissedAnswer && attempt.ownsId && "outcome" in seen)
      await withdraw(client, merged(spec, { id: attempt.id }), request);
    if (!("leftMs" in seen)) return seen;

    const { leftMs, leastToken, token, ...refusal } = seen;
    awaitedToken ||= leastToken;
    if (spec.space === SPACES.singleFlight)
      shared ??= sharePolls(client, `${awaitedToken} ${takesStale} ${spec.name}`);
    const pace = { ...poll, waitMs: Math.max(request.waitMs, poll.waitedMs) };
    const delayMs = Math.min(leftMs, poll.isLast ? Infinity : pollDelayMs(pace));
    const isOverdue = poll.waitedMs + Math.max(delayMs, poll.leastSleepMs) >= request.waitMs;
    if (!mayBeDeadlock(ownTokens, token, isOverdue)) return merged(refusal, { delayMs, next: attempt });
    throw new LockBusyError("", delayMs, { lock: spec.name, blockedBy: seen.blockedBy });
  }

  try {
    return await waitForGrant(client, { ...request, waitMs }, { canStartOver: true, ask, outageMs });
  } catch (error) {
    if (!(error instanceof LockBusyError) || error === request.signal?.reason) throw error;
    const hint = ownTokens.length > 0 ? " That load may be waiting for the one that made this call." : "";
    const busy = isOwnRun
      ? ownRunError(spec, error.retryAfterMs)
      : new LockBusyError(
          `Another run has the key ${describeName(spec.name)}.${hint}`,
          error.retryAfterMs,
          error,
        );
    return { status: "running", busy };
  } finally {
    shared?.leave();
  }
}

export interface Claimed {
  status: "claimed";
  covered: CoveredWork;
  lease: Lease;
  /** The step that stores this result and frees the claim. */
  record(result: Result): Completion;
}

/** Claims the key and starts to renew the claim. The caller runs the work, and so can tell whose failure it sees. */
export async function claim(client: Client, request: ClaimRequest): Promise<Claimed | Unclaimed> {
  const grant = await askForClaim(client, request);
  if ("status" in grant) return grant;
  const { fingerprint, details } = request;
  const covered = await keep(client, grant, request);
  noteGuard(covered, client, request);
  return {
    status: "claimed",
    covered,
    lease: lentLeaseOf(covered, request.spec.name),
    record: (result) => completionOf(client, grant.hold, merged(result, { fingerprint, details })),
  };
}
