import { Wait } from "../acquire/wait.js";
import { readWait } from "../client/settings.js";
import { LockBusyError } from "../core/errors.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { describeName } from "../store/spec.js";
import { type Duration, readInteger, readOptions, readPeriod, readSignal } from "../util/input.js";
import { pollDelayMs } from "../util/poll.js";
import { now } from "../util/time.js";
import { sharedObject } from "./shared-object.js";

export interface RateLimiterOptions {
  /** The most permits in any window: 1 to a billion. */
  limit: number | string;
  /** The window's length, with a unit, such as `"1min"`. */
  per: string;
}

export interface RateDecision {
  allowed: boolean;
  /** The permits still free in the current window. */
  remaining: number;
  /** When the permits will be free, unless another caller takes them first. 0 if allowed. */
  retryAfterMs: number;
}

export interface RateRoom {
  /** The permits free in the current window. */
  remaining: number;
  /** When one will be free. 0 if one is now. */
  retryAfterMs: number;
}

export interface RateRefund {
  /** How many permits were given back. It is fewer than asked if the window held fewer. */
  refunded: number;
  remaining: number;
}

export interface RateLimiter {
  /** Takes permits (1) if they are free now. A refusal spends nothing. */
  tryAcquire(permits?: number | string): Promise<RateDecision>;
  /** Waits for permits (1). Throws `LockBusyError` as soon as they cannot be free within `wait`. */
  acquire(
    permits?: number | string,
    options?: { wait?: Duration; signal?: AbortSignal },
  ): Promise<RateDecision>;
  /** Spends nothing, and reserves nothing. */
  peek(): Promise<RateRoom>;
  /** Gives back the window's oldest permits (1), as for work that was not done. */
  refund(permits?: number | string): Promise<RateRefund>;
  /** Gives back every permit taken before the call, as after a good login. */
  reset(): Promise<void>;
}

/**
 * An exact sliding window: never more than `limit` permits in any span of `per`.
 *
 * @example
 * const { allowed } = await rateLimiter(locks, `sms:${userId}`, { limit: 5, per: "1h" }).tryAcquire();
 */
export function rateLimiter(locks: Locks, name: string, given: RateLimiterOptions): RateLimiter {
  const options = readOptions(given, ["limit", "per"]);
  const limit = readInteger("limit", options.limit, 1, 1e9);
  const perMs = readPeriod("per", options.per);
  // A log for each window, or a short one would forget what a long one still counts.
  const log = sharedObject(locks, name, { kind: "rateLimiter", space: "rate", suffixes: [String(perMs)] });

  function take(permits: unknown, signal?: AbortSignal): Promise<RateDecision> {
    const args = { limit, perMs, permits: readInteger("permits", permits, 1, limit), keepsRefusal: false };
    // The next try has Redis remember a refusal, so that the failed one takes nothing if it lands after all.
    const onDoubt = (): void => {
      args.keepsRefusal = true;
    };
    return log.change(
      scripts.rateAcquire,
      args,
      {
        allowed: (reply): RateDecision => ({ allowed: true, remaining: reply.integer(), retryAfterMs: 0 }),
        refused: (reply) => ({ allowed: false, remaining: reply.integer(), retryAfterMs: reply.integer() }),
      },
      { signal, onDoubt },
    );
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

  return {
    peek: async () => (await look()).room,
    async refund(asked = 1) {
      const permits = readInteger("permits", asked, 1, limit);
      const { upTo, askedAt } = await look();
      return log.change(
        scripts.rateRefund,
        { limit, perMs, permits, upTo, askedAt },
        { refunded: (reply) => ({ refunded: reply.integer(), remaining: reply.integer() }) },
      );
    },
    async reset() {
      const { upTo } = await look();
      for (let hasMore = true; hasMore; ) {
        hasMore = await log.change(scripts.rateReset, { upTo }, { cleared: () => false, more: () => true });
      }
    },
    tryAcquire: async (permits = 1) => take(permits),
    async acquire(permits = 1, waitOptions = {}) {
      const client = clientOf(locks);
      const { wait: given = client.defaults.waitMs, signal } = readOptions(waitOptions, ["wait", "signal"]);
      const wait = new Wait(client, { waitMs: readWait(given), signal: readSignal(signal) });
      return wait.until<RateDecision>(async (poll) => {
        const decision = await take(permits, signal);
        const { allowed, retryAfterMs } = decision;
        if (allowed) return { value: decision };
        if (wait.waitedMs + retryAfterMs > poll.waitMs) {
          throw new LockBusyError(
            `Rate limiter ${describeName(name)} has no room within the wait.`,
            retryAfterMs,
            { lock: name },
          );
        }
        // Rivals are all told the same time, so each spreads out further the more often it has lost.
        return { delayMs: Math.max(retryAfterMs + Math.random() * 20, pollDelayMs(poll)), from: now() };
      });
    },
  };
}
