/** Waits for a grant, and leaves nothing behind in Redis if none comes. */
import type { Client } from "../client.js";
import { LeaseLostError, LockBusyError, RedisUnavailableError } from "../errors.js";
import { type Grant, validUntil } from "../store/hold.js";
import { type Attempt, isInDoubt, type Refusal } from "../store/lock-store.js";
import { describeName, type LockSpec } from "../store/spec.js";
import type { Pause, Poll } from "../util/poll.js";
import { ignore, now } from "../util/time.js";
import type { LockRequest } from "./options.js";
import { Wait } from "./wait.js";

export interface Seeking<Outcome> {
  /** The names that a grant would span, if they are not just those of the request. */
  spans?: LockSpec | undefined;
  /** Whether a new attempt may go on if this one's grant ends before it can be used. */
  canStartOver: boolean;
  /** One poll. An outcome makes the grant needless, and ends the wait. */
  ask(attempt: Attempt, poll: Poll): Promise<Grant | Refusal | { outcome: Outcome }>;
}

export async function waitForGrant<Outcome = never>(
  client: Client,
  request: Pick<LockRequest, "spec" | "waitMs" | "signal">,
  seeking: Seeking<Outcome>,
): Promise<Grant | Outcome> {
  const { spec, waitMs, signal } = request;
  const { name } = spec;
  signal?.throwIfAborted();
  const wait = new Wait(client, request);
  const newAttempt = (): Attempt => ({ ...client.nextId(), arrival: 0, polls: 0 });
  let attempt = newAttempt();
  const canStartOver = seeking.canStartOver && attempt.ownsId;

  async function abandon(): Promise<void> {
    if (attempt.ownsId)
      await client.store.abandon({ ...(seeking.spans ?? spec), id: attempt.id }).catch(ignore);
  }

  async function startOver(): Promise<Pause> {
    await abandon();
    if (!canStartOver) throw new LeaseLostError("lapsed");
    if (wait.waitedMs >= waitMs) {
      const error = new RedisUnavailableError(
        "Redis's grant ran out before it arrived. Use a longer `ttl`.",
        "slow",
      );
      client.emit({ type: "error", name, error });
      throw error;
    }
    attempt = newAttempt();
    return { delayMs: 0, from: now() };
  }

  async function ask(poll: Poll): Promise<{ value: Grant | Outcome } | Pause> {
    const answer = await seeking.ask(attempt, poll).catch((error) => {
      if (!(error instanceof LeaseLostError && canStartOver) || signal?.aborted) throw error;
    });
    if (!answer) return startOver();
    if ("outcome" in answer) return { value: answer.outcome };
    if ("next" in answer) {
      if (poll.isLast)
        throw new LockBusyError(`Lock ${describeName(name)} is busy.`, Math.max(1, answer.delayMs));
      attempt = answer.next;
      return answer;
    }
    if (validUntil(answer.reading) <= now()) return startOver();
    signal?.throwIfAborted();
    client.emit({ type: "acquired", name, token: answer.hold.token, waitedMs: wait.waitedMs });
    return { value: answer };
  }

  try {
    return await wait.until(ask);
  } catch (error) {
    if (error instanceof LockBusyError) client.emit({ type: "busy", name, waitedMs: wait.waitedMs });
    if ((signal?.aborted && error === signal.reason) || isInDoubt(error)) await abandon();
    throw error;
  }
}
