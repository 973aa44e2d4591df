/** Waits for a grant, and leaves nothing behind in Redis if none comes. */

import type { Client } from "../client/client.js";
import { LeaseLostError, LockBusyError, RedisUnavailableError } from "../core/errors.js";
import type { LockName } from "../core/events.js";
import { isRenderedByNext, keepAlive } from "../core/platform.js";
import { type Withdrawal, withdraw } from "../lease/withdraw.js";
import { isOutage } from "../redis/failures.js";
import type { Step } from "../redis/step.js";
import { type Grant, validUntil } from "../store/hold.js";
import { type Attempt, isInDoubt, newAttempt, type Refusal } from "../store/lock-store.js";
import { describeName, type LockSpec, namesOf } from "../store/spec.js";
import { merged } from "../util/merged.js";
import type { Pause, Poll } from "../util/poll.js";
import { ignore, now, within } from "../util/time.js";
import { Alarm } from "./alarm.js";
import type { LockRequest } from "./options.js";
import type { Place } from "./place.js";
import { Wait } from "./wait.js";
import { WaitLog } from "./wait-log.js";

export type Answer<Outcome, Won extends Grant = Grant> =
  Won | Refusal | { outcome: Outcome; isReplay?: boolean };

export interface Seeking<Outcome, Won extends Grant> {
  /** The names that a grant would span, if they are not just those of the request. */
  spans?: LockSpec | undefined;
  /** Whether a new attempt may go on if this one's grant ends before it can be used. */
  canStartOver: boolean;
  /** Its place among the callers that wait in memory. Whoever gives it must see that it is held or left. */
  place?: Place<unknown> | undefined;
  /** The longest outage to ride out, if that is less than the wait. */
  outageMs?: number;
  /** Takes back an id in place of a plain `abandon`. */
  withdrawal?: Withdrawal | undefined;
  /** One poll. An outcome makes the grant needless, and ends the wait. */
  ask(attempt: Attempt, poll: Poll & Step): Promise<Answer<Outcome, Won>>;
}

/** Asks a second time after `echoMs` unless the first has answered. Both use one id, so they take one hold. */
async function withEcho<Outcome, Won extends Grant>(
  ask: () => Promise<Answer<Outcome, Won>>,
  echoMs: number,
): Promise<Answer<Outcome, Won>> {
  const first = ask();
  const early = await within<Answer<Outcome, Won> | undefined>(first, echoMs, ignore);
  if (early) return early;
  const second = ask().catch(ignore);
  const answer = await first;
  return "next" in answer ? ((await second) ?? answer) : answer;
}

function busyError(
  lock: LockName,
  { obstacle, delayMs }: Refusal,
  blockedBy: string | undefined,
): LockBusyError {
  const part =
    namesOf(lock).length > 1 && obstacle?.name ? `, since its name ${describeName(obstacle.name)} is` : "";
  const retryAfterMs = Math.max(1, obstacle?.retryAfterMs ?? delayMs);
  return new LockBusyError(`Lock ${describeName(lock)} is busy${part}.`, retryAfterMs, { lock, blockedBy });
}

export async function waitForGrant<Outcome = never, Won extends Grant = Grant>(
  client: Client,
  request: Pick<LockRequest, "spec" | "waitMs" | "signal"> & Partial<Pick<LockRequest, "waitUntil">>,
  seeking: Seeking<Outcome, NoInfer<Won>>,
): Promise<Won | Outcome> {
  const { spec, waitMs, signal } = request;
  const { name } = spec;
  const { place, outageMs } = seeking;
  signal?.throwIfAborted();
  const wait = new Wait(client, request);
  const log = new WaitLog(client, request, wait);
  const alarm = new Alarm(client, request);

  async function standInLine(turn: Promise<void>): Promise<Pause> {
    await wait.behind(turn);
    // Its wait has run out in the line, and only Redis may say that the lock is busy.
    if (place?.isWaiting) place.leave();
    wait.wake();
    return { delayMs: 0, from: now() };
  }

  if (place) {
    if (isRenderedByNext()) await client.store.steer(signal);
    const turn = place.join();
    place.onFreed = () => wait.wake();
    if (turn)
      await standInLine(turn).catch((error) => {
        log.failed(error);
        throw error;
      });
  }
  let attempt = newAttempt(client.nextId());
  const canStartOver = seeking.canStartOver && attempt.ownsId;

  const wasAnswered = (): boolean =>
    attempt.polls > 0 || attempt.arrival > 0 || place?.hasStoodInLine === true;

  async function abandon(): Promise<void> {
    const key = { ...(seeking.spans ?? spec), id: attempt.id };
    if (attempt.ownsId) await withdraw(client, key, request, seeking.withdrawal);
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
    attempt = newAttempt(client.nextId(), attempt.arrival);
    return { delayMs: 0, from: now() };
  }

  /** A caller rides out an outage if Redis has answered it before, and otherwise fails fast. */
  async function recover(error: unknown): Promise<Pause> {
    if (signal?.aborted) throw error;
    if (error instanceof LeaseLostError && canStartOver) return startOver();
    if (!wasAnswered()) throw error;
    return wait.pauseAfter(error, outageMs);
  }

  async function judge(answer: Answer<Outcome, Won>, asked: Poll): Promise<{ value: Won | Outcome } | Pause> {
    wait.answered();
    if ("outcome" in answer) {
      log.answered(answer.isReplay);
      return { value: answer.outcome };
    }
    if ("next" in answer) {
      log.blockedBy = answer.blockedBy || log.blockedBy;
      alarm.refused(answer, asked);
      if (asked.isLast) throw busyError(name, answer, log.blockedBy);
      attempt = { ...answer.next, polls: attempt.polls + 1 };
      // A caller that left its line because Redis was failing goes back, now that Redis has answered.
      const turn = place?.isAhead ? undefined : place?.join();
      place?.blockedOn(answer.obstacle?.name);
      if (!turn) return answer;
      keepAlive(abandon(), request.waitUntil);
      attempt = newAttempt(client.nextId(), attempt.arrival);
      return await standInLine(turn);
    }
    if (validUntil(answer.reading) <= now()) return startOver();
    signal?.throwIfAborted();
    return { value: merged(answer, log.granted(answer, attempt)) };
  }

  function poll(asked: Poll): Promise<{ value: Won | Outcome } | Pause> {
    // After the first poll, the wait itself does the retrying. Only a last poll that meets a new failure retries.
    const isSentOnce = wasAnswered() && outageMs !== 0 && (!asked.isLast || wait.isFailing);
    const { patienceMs } = (isSentOnce && !asked.isLast && client.patience?.("poll")) || {};
    const step: Poll & Step = isSentOnce
      ? { ...asked, kind: wait.isFailing ? "aside" : "poll", patienceMs }
      : asked;
    const ask = (): Promise<Answer<Outcome, Won>> => seeking.ask(attempt, step);
    const hasEcho = isSentOnce && attempt.echoMs > 0 && asked.leastSleepMs === 0;
    const answer = hasEcho ? withEcho(ask, attempt.echoMs) : ask();
    // Before the compatibility date 2026-03-03, Workers report a rejected promise that is only returned as unhandled.
    return answer.then(
      async (each) => await judge(each, asked),
      async (error) => await recover(error),
    );
  }

  try {
    return await wait.until(poll);
  } catch (error) {
    log.failed(error);
    if (error instanceof RedisUnavailableError && !(wasAnswered() && isOutage(error))) place?.scatter();
    if ((signal?.aborted && error === signal.reason) || isInDoubt(error)) await abandon();
    throw error;
  }
}
