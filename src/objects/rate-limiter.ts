import { Wait } from "../acquire/wait.js";
import { readWait } from "../client/settings.js";
import { LockBusyError } from "../core/errors.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { mayGoWithout } from "../redis/failures.js";
import type { Readers } from "../redis/reply.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { describeName } from "../store/spec.js";
import { readInteger, readOptions, readPeriod, readSignal, refuse } from "../util/input.js";
import { pollDelayMs } from "../util/poll.js";
import { now } from "../util/time.js";
import type { RateDecision, RateLimiter, RateLimiterOptions, RateRefund, RateRoom } from "./rate-types.js";
import { sharedObject } from "./shared-object.js";
import { strictCalls } from "./strict-calls.js";

const MOST_REFUND_REQUESTS = 5;

const REFUND_READERS: Readers<RateRefund | { upTo: number; askedAt: number }> = {
  refunded: (reply) => ({ refunded: reply.integer(), remaining: reply.integer() }),
  moved: (reply) => ({ upTo: reply.integer(), askedAt: reply.integer() }),
};

function readFailsOpen(onUnavailable: unknown = "throw"): boolean {
  const word = String(onUnavailable).trim().toLowerCase();
  if (word !== "allow" && word !== "throw") refuse("onUnavailable", '"throw" or "allow"', onUnavailable);
  return word === "allow";
}

/**
 * An exact sliding window: never more than `limit` permits in any span of `per`.
 *
 * @example
 * const { allowed } = await rateLimiter(locks, `sms:${userId}`, { limit: 5, per: "1h" }).tryAcquire();
 */
export function rateLimiter(locks: Locks, name: string, given: RateLimiterOptions): RateLimiter {
  const options = readOptions(given, ["limit", "per", "onUnavailable"]);
  const limit = readInteger("limit", options.limit, 1, 1e9);
  const perMs = readPeriod("per", options.per);
  const failsOpen = readFailsOpen(options.onUnavailable);
  const client = clientOf(locks);
  // Each length of window has its own log, or a short window would clear grants that a long one still counts.
  const log = sharedObject(locks, name, { kind: "rateLimiter", space: "rate", suffixes: [String(perMs)] });

  function allowIfAway(error: unknown): RateDecision {
    if (!failsOpen || !mayGoWithout(error)) throw error;
    client.logUnheard(error);
    return { allowed: true, remaining: 0, retryAfterMs: 0, isUnchecked: true };
  }

  /** Gives a function that asks for the permits. Called again after a failure, it still takes them only once. */
  function beginTake(
    permits: unknown = 1,
    signal?: AbortSignal,
    waitMs = 0,
  ): (onSend?: () => void) => Promise<RateDecision> {
    const run = log.beginChange(waitMs);
    const args = { limit, perMs, permits: readInteger("permits", permits, 1, limit) };
    return (onSend) =>
      run(
        scripts.rateAcquire,
        args,
        {
          allowed: (reply): RateDecision => ({ allowed: true, remaining: reply.integer(), retryAfterMs: 0 }),
          refused: (reply) => ({ allowed: false, remaining: reply.integer(), retryAfterMs: reply.integer() }),
        },
        { signal, onSend, kind: failsOpen ? "brief" : "try" },
      ).catch(allowIfAway);
  }

  /** A refund or a reset looks first, and then names what it saw. So a late copy spares later grants. */
  const look = (): Promise<{ room: RateRoom; upTo: number; askedAt: number }> =>
    log.read(
      scripts.ratePeek,
      { limit, perMs },
      {
        room: (reply) => ({
          room: { remaining: reply.integer(), retryAfterMs: reply.integer() },
          upTo: reply.integer(),
          askedAt: reply.integer(),
        }),
      },
    );

  return strictCalls<RateLimiter>({
    peek: async () => (await look()).room,
    async refund(asked) {
      const permits = readInteger("permits", asked ?? 1, 1, limit);
      const run = log.beginChange();
      let { upTo, askedAt } = await look();
      for (let requests = 1; ; requests++) {
        const args = { limit, perMs, permits, upTo, askedAt, settles: requests === MOST_REFUND_REQUESTS };
        const answer = await run(scripts.rateRefund, args, REFUND_READERS);
        if ("refunded" in answer) return answer;
        ({ upTo, askedAt } = answer);
      }
    },
    async reset() {
      const { upTo } = await look();
      for (let hasMore = true; hasMore; ) {
        hasMore = await log.change(scripts.rateReset, { upTo }, { cleared: () => false, more: () => true });
      }
    },
    tryAcquire: async (permits) => beginTake(permits)(),
    async acquire(permits, waitOptions) {
      const { wait: given = client.defaults.waitMs, signal } = readOptions(waitOptions, ["wait", "signal"]);
      const waitMs = readWait(given);
      const wait = new Wait(client, { waitMs, signal: readSignal(signal) });
      let take = beginTake(permits, signal, waitMs);
      return wait.throughOutages<RateDecision>(async (poll) => {
        const decision = await take(poll.onSend);
        const { allowed, retryAfterMs } = decision;
        if (allowed) return { value: decision };
        if (wait.waitedMs + retryAfterMs > poll.waitMs) {
          throw new LockBusyError(
            `Rate limiter ${describeName(name)} has no room within the wait.`,
            retryAfterMs,
            { lock: name, reason: "rate-limited" },
          );
        }
        take = beginTake(permits, signal, waitMs);
        // All waiters are told the same time, so each adds a random delay, which grows as its wait goes on.
        return { delayMs: Math.max(retryAfterMs + Math.random() * 20, pollDelayMs(poll)), from: now() };
      });
    },
  });
}
