/** The one loop through which every kind of lock and guard waits for its grant. */
import { LeaseLostError, LockBusyError, LockError, RedisUnavailableError } from "../errors.js";
import type { Emit, LockName } from "../events.js";
import type { CallOptions } from "../redis/database.js";
import { now, sleep } from "../util/time.js";
import { describeName, type Grant, validUntil } from "./hold.js";

export interface Poll extends CallOptions {
  waitMs: number;
  waitedMs: number;
  /** A refusal of this poll ends the wait, so the script withdraws the caller by itself. */
  isLast: boolean;
}

/** A grant; a refusal, with when to poll again; or, for a guard, an outcome that makes the grant needless. */
export type Answer<Outcome = never> =
  { grant: Grant } | { delayMs: number; from: number } | { outcome: Outcome };

/** One id's attempt to come by a hold. */
export interface Contender<Outcome = never> {
  /** Whether a fresh contender may go on if this one's grant ends before it can be used. */
  canStartOver: boolean;
  poll(poll: Poll): Promise<Answer<Outcome>>;
  /** Withdraws the id, whatever became of its polls. */
  abandon(): Promise<void>;
}

export interface Wait<Outcome> {
  name: LockName;
  waitMs: number;
  signal: AbortSignal | undefined;
  emit: Emit;
  /** How many more polls the request budget has room for, besides the last. */
  pollsLeft(): number;
  newContender(): Contender<Outcome>;
}

/** For waiters with no queue to tell them their place: the longer they have waited, the longer they sleep. */
export function backoffMs({ waitMs, waitedMs }: Pick<Poll, "waitMs" | "waitedMs">): number {
  const cap = Math.min(5000, Math.max(1000, waitMs / 16));
  return Math.min(cap, 40 + waitedMs / 2) * (0.6 + 0.4 * Math.random());
}

const FEW_POLLS = 8;

/** The last few polls of a budget are spread over the rest of the wait, so that it does not end early. */
function sleepFor(wait: Wait<unknown>, advisedMs: number, leftMs: number): number {
  const pollsLeft = Math.max(0, wait.pollsLeft());
  const leastMs = pollsLeft < FEW_POLLS ? leftMs / (pollsLeft + 1) : 0;
  return Math.max(0, Math.min(leftMs, Math.max(advisedMs, leastMs)));
}

/** Whether Redis may still hold or grant something for this id, and could be asked not to. */
const isInDoubt = (error: unknown): boolean =>
  error instanceof RedisUnavailableError ? error.reason === "unreachable" : !(error instanceof LockError);

export async function waitForGrant<Outcome = never>(wait: Wait<Outcome>): Promise<Grant | Outcome> {
  const { name, waitMs, signal, emit } = wait;
  signal?.throwIfAborted();
  const startedAt = now();
  let leastWaitedMs = 0;
  // Counting the sleeps too ends the wait on time where the clock stands still.
  const waited = (): number => Math.max(leastWaitedMs, now() - startedAt);
  let contender = wait.newContender();

  try {
    for (;;) {
      const isLast = waited() >= waitMs || wait.pollsLeft() <= 0;
      const answer = await contender.poll({ waitMs, waitedMs: waited(), isLast, signal }).catch((error) => {
        if (error instanceof LeaseLostError && contender.canStartOver && !signal?.aborted) return undefined;
        throw error;
      });

      if (answer && "outcome" in answer) return answer.outcome;
      if (answer && "delayMs" in answer) {
        if (isLast)
          throw new LockBusyError(`Lock ${describeName(name)} is busy.`, Math.max(1, answer.delayMs));
        const sleepMs = sleepFor(wait, answer.from + answer.delayMs - now(), waitMs - waited());
        leastWaitedMs = waited() + sleepMs;
        if (sleepMs > 0) await sleep(sleepMs, signal);
      } else if (answer && validUntil(answer.grant.reading) > now()) {
        signal?.throwIfAborted();
        emit({ type: "acquired", name, token: answer.grant.hold.token, waitedMs: waited() });
        return answer.grant;
      } else {
        await contender.abandon();
        if (!contender.canStartOver) throw new LeaseLostError("lapsed");
        if (isLast || waited() >= waitMs) throw tooSlow(wait);
        contender = wait.newContender();
      }
    }
  } catch (error) {
    if (error instanceof LockBusyError) emit({ type: "busy", name, waitedMs: waited() });
    const wasAborted = signal?.aborted && error === signal.reason;
    if (wasAborted || isInDoubt(error)) await contender.abandon();
    throw error;
  }
}

function tooSlow({ name, emit }: Wait<unknown>): Error {
  const error = new RedisUnavailableError(
    "Redis's grant ran out before it arrived. Use a longer `ttl`.",
    "slow",
  );
  emit({ type: "error", name, error });
  return error;
}
