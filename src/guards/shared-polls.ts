/**
 * Callers that wait for one load take the answers to each other's polls. Each sends its own first try, which tells it
 * the oldest load that it may take. Only callers that were told of the same load share polls, so none gets an
 * invalidated value.
 */
import type { Client } from "../client/client.js";
import { currentAccount } from "../core/invocation.js";
import { isIsolated } from "../core/platform.js";
import { onePer } from "../util/memo.js";
import type { Poll } from "../util/poll.js";
import { ignore, now, within } from "../util/time.js";

interface Crowd {
  size: number;
  /** The answer to the latest poll, or nothing if that poll failed or won the claim. */
  latest?: Promise<object | undefined>;
}

/** How long a caller waits for another's poll, which may be hung, before it sends its own. */
const PATIENCE_MS = 500;
/** A caller that will sleep for longer than this sends its own poll, which tells Redis to keep the result for it. */
const USUAL_SLEEP_MS = 5000;

const crowdsOf = onePer(() => onePer(() => new Map<string, Crowd>()));

export interface SharedPolls {
  /** Gives the answer to a poll that this caller has not yet seen, or else calls `send`. */
  ask<Answer extends object>(poll: Poll, send: () => Promise<Answer>): Promise<Answer>;
  leave(): void;
}

/** `question` is all that decides the answer to a poll. */
export function sharePolls({ store, subrequests }: Client, question: string): SharedPolls {
  // Where no promise may cross invocations, each invocation has crowds of its own.
  const crowds = crowdsOf(store)((isIsolated() && currentAccount(subrequests())?.invocation) || store);
  const crowd = crowds.get(question) ?? { size: 0 };
  crowds.set(question, crowd);
  crowd.size++;
  let seen = crowd.latest;

  async function ask<Answer extends object>(poll: Poll, send: () => Promise<Answer>): Promise<Answer> {
    const givesUpAt = now() + Math.min(PATIENCE_MS, poll.waitMs - poll.waitedMs);
    while (crowd.latest && crowd.latest !== seen && poll.leastSleepMs <= USUAL_SLEEP_MS) {
      seen = crowd.latest;
      const answer = await within(seen, Math.max(0, givesUpAt - now()), ignore, poll.signal);
      if (!answer) continue;
      // A shared poll counts as this waiter's request too, so all the waiters together spend what one of them would.
      poll.onSend();
      return answer as Answer;
    }
    const sent = send();
    seen = crowd.latest = sent.then((answer) => ("hold" in answer ? undefined : answer), ignore);
    return sent;
  }

  function leave(): void {
    if (--crowd.size === 0) crowds.delete(question);
  }
  return { ask, leave };
}
