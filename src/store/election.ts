/** One try at a quorum's lock: win a majority of the databases, then agree on the token. */
import { LockBusyError } from "../errors.js";
import { isControlFlow } from "../platform.js";
import * as scripts from "../redis/scripts/lock.generated.js";
import { newId } from "../util/ids.js";
import { backoffMs, type Poll } from "../util/poll.js";
import { ignore, now } from "../util/time.js";
import { type Grant, type Hold, validUntil } from "./hold.js";
import { type Attempt, isInDoubt, type Refusal, type Way } from "./lock-store.js";
import { majority } from "./majority.js";
import type { SingleStore } from "./single-store.js";
import { grantReaders } from "./wire.js";

/** A lease is good only for as long as it is good on the whole majority. */
export const shortest = (grants: Grant[]): Grant =>
  grants.reduce((a, b) => (validUntil(a.reading) <= validUntil(b.reading) ? a : b));

const adoptToken = (node: SingleStore, hold: Hold, chosen: number): Promise<Grant> =>
  node.run(scripts.adoptToken, { ...hold, granted: hold.token, chosen }, grantReaders(hold), { timeouts: 1 });

export async function elect(
  nodes: SingleStore[],
  way: Way,
  attempt: Attempt,
  poll: Poll,
): Promise<Grant | Refusal> {
  const answers = new Map<SingleStore, Grant | Refusal>();
  const votes = nodes.map(async (node) => {
    // Nodes would disagree on the order of a queue, so each poll is a single try. One timeout is kept for the token.
    const answer = await node.try(way, attempt, { ...poll, isLast: true, timeouts: 2 });
    answers.set(node, answer);
    if ("hold" in answer) return { node, grant: answer };
    throw new LockBusyError("The node refused.", 0);
  });

  try {
    const token = Math.max(...(await majority(votes)).map(({ grant }) => grant.hold.token));
    // Slower nodes adopt the token as they answer, so the lease can outlive the loss of a faster one.
    const adopted = votes.map(async (vote) => {
      const { node, grant } = await vote;
      return grant.hold.token === token ? grant : adoptToken(node, grant.hold, token);
    });
    return shortest(await majority(adopted));
  } catch (error) {
    if (isInDoubt(error) || isControlFlow(error)) throw error;
    // Tells every node that has not refused, and waits only for those known to have granted.
    const withdrawals = nodes.map((node) => {
      const answer = answers.get(node);
      if (answer && !("hold" in answer)) return undefined;
      const key = { ...(way.by === "reentry" ? way.outer : way.spec), id: attempt.id };
      const withdrawal = node.abandon(key).catch(ignore);
      return answer && withdrawal;
    });
    await Promise.all(withdrawals);
    if (!(error instanceof LockBusyError)) throw error;
    return { delayMs: Math.round(backoffMs(poll)), from: now(), next: { ...attempt, id: newId() } };
  }
}
