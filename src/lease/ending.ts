/** What happened as a hold ended, and what that means for its holder. Nothing here has an effect. */
import { LeaseLostError, type LossReason } from "../core/errors.js";

export interface Ending {
  /** Why the lease was over before its holder had finished, if the holder knew. */
  lostBefore?: LossReason | undefined;
  /** What the holder might do to avoid such a loss. */
  advice?: string | undefined;
  /** Whether the step also stores the work's result. Redis then judges the work, and the local clock does not. */
  isCompletion?: boolean;
  /** Whether the lease was good when the work ended, if the local clock can vouch for that. */
  wasGood?: boolean | undefined;
  answer:
    | { is: "ended" }
    /** `isOverdue` if the lease had run out by the local clock when this answer came. */
    | { is: "lost"; reason: LossReason; isOverdue: boolean }
    | { is: "missing"; error: unknown };
}

/** Why the lease is known not to have covered the work, if it is. */
export function lossIn({ lostBefore, isCompletion, wasGood, answer }: Ending): LossReason | undefined {
  if (answer.is === "missing") return lostBefore;
  if (answer.is === "ended") return isCompletion ? undefined : lostBefore;
  const lapsedAfterWork = wasGood && answer.isOverdue && answer.reason !== "forced";
  return lapsedAfterWork && !isCompletion ? undefined : answer.reason;
}

/** What `release()` does: it also throws if Redis did not answer, so that its caller can try again. */
export function assertReleased(ending: Ending): void {
  const reason = lossIn(ending);
  if (reason) throw new LeaseLostError(reason, undefined, ending.advice);
  if (ending.answer.is === "missing") throw ending.answer.error;
}

/** What `withLock` does. The work's own error wins; its value is returned only if the lease covered it. */
export function outcomeOf<T>(work: PromiseSettledResult<T>, ending: Ending): T {
  if (work.status === "rejected") throw work.reason;
  const isUnconfirmed = ending.answer.is === "missing" && ending.wasGood === false;
  const reason = lossIn(ending) ?? (isUnconfirmed ? "lapsed" : undefined);
  if (reason) throw new LeaseLostError(reason, { result: work.value }, ending.advice);
  return work.value;
}
