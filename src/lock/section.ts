import { LeaseLostError, type LossReason } from "../errors.js";
import { ignore } from "../util/time.js";
import type { Completion, Holding } from "./holding.js";

/**
 * Runs `work`, then ends the hold. The work's own error wins; otherwise its value is returned only if the lease
 * is known to have covered it.
 */
export async function runSection<T>(
  holding: Holding,
  work: () => T | PromiseLike<T>,
  completionFor?: (result: T) => Completion | undefined,
): Promise<T> {
  let result: T;
  let completion: Completion | undefined;
  try {
    result = await work();
    completion = completionFor?.(result);
  } catch (error) {
    await holding.release().catch(ignore);
    throw error;
  }

  const isUnconfirmed = await holding.release(completion).then(
    () => false,
    () => holding.wasGoodAtFailure === false,
  );
  const reason: LossReason | undefined = holding.loss?.reason ?? (isUnconfirmed ? "lapsed" : undefined);
  if (reason) throw new LeaseLostError(reason, { result });
  return result;
}
