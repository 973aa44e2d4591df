import { Wait } from "../acquire/wait.js";
import { readWait } from "../client/settings.js";
import { LockBusyError } from "../core/errors.js";
import { type GuardKey, readKey } from "../guards/keys.js";
import { clientOf, type Locks } from "../locks/create-locks.js";
import { mayGoWithout } from "../redis/failures.js";
import type { Readers } from "../redis/reply.js";
import * as scripts from "../redis/scripts/objects.generated.js";
import { describeName } from "../store/spec.js";
import { readInteger, readOptions, readPeriod, readSignal, refuse } from "../util/input.js";
import { pollDelayMs } from "../util/poll.js";
import { now } from "../util/time.js";
import { grantFor, timeOfGrant, UNRECORDED } from "./rate-grant.js";
import type {
  RateDecision,
  RateGrant,
  RateLimiter,
  RateLimiterOptions,
  RateRefund,
  RateRoom,
} from "./rate-types.js";
import { sharedObject } from "./shared-object.js";
import { refuseSurplus, strictCalls } from "./strict-calls.js";

/** Enough for the 25,000 grants that `rate-refund.lua` renumbers at most, and for those that are added meanwhile. */
const MOST_REFUND_REQUESTS = 15;

/** `gapAt` is missing from a receipt that release 0.3.0 stored. */
const REFUND: Readers<RateRefund & { gapAt: number }> = {
  refunded: (reply) => ({
    refunded: reply.integer(),
    remaining: reply.integer(),
    gapAt: Number(reply.remainder()),
  }),
};

const readPermits = (permits: unknown, byDefault: number): number =>
  permits === undefined ? byDefault : readInteger("permits", permits, 0);

function readFailsOpen(onUnavailable: unknown = "throw"): boolean {
  const word = String(onUnavailable).trim().toLowerCase();
  if (word !== "allow" && word !== "throw") refuse("onUnavailable", '"throw" or "allow"', onUnavailable);
  return word === "allow";
}

/**
 * An exact sliding window: never more than `limit` permits in any span of `per`.
 *
 * @example
 * const { allowed } = await rateLimiter(locks, ["sms", userId], { limit: 5, per: "1h" }).tryAcquire();
 */
export function rateLimiter(
  locks: Locks,
  givenName: GuardKey,
  given: RateLimiterOptions,
  ...surplus: []
): RateLimiter {
  refuseSurplus("rateLimiter", surplus);
  const options = readOptions(given, ["limit", "per", "onUnavailable"]);
  const name = readKey(givenName, "name");
  const limit = readInteger("limit", options.limit, 0, 1e9);
  const perMs = readPeriod("per", options.per);
  const failsOpen = readFailsOpen(options.onUnavailable);
  const client = clientOf(locks);
  // Each length of window has its own log, or a short window would clear grants that a long one still counts.
  const suffixes = [String(perMs), `${perMs}:last`];
  const log = sharedObject(locks, name, { kind: "rateLimiter", space: "rate", suffixes });
  const logKey = (): string => client.store.database("rateLimiter").keys.of("rate", name, String(perMs));

  function decideIfAway(error: unknown, permits: number): RateDecision {
    if (!failsOpen || !mayGoWithout(error)) throw error;
    client.logUnheard(error);
    const unchecked = { remaining: 0, isUnchecked: true } as const;
    if (permits > limit) return { allowed: false, retryAfterMs: perMs, ...unchecked };
    return { allowed: true, grant: UNRECORDED, retryAfterMs: 0, ...unchecked };
  }

  async function granted(remaining: number, at: string): Promise<RateGrant> {
    return { allowed: true, grant: await grantFor(logKey(), at), remaining, retryAfterMs: 0 };
  }

  /** Gives a function that asks for the permits. Called again after a failure, it still takes them only once. */
  function beginTake(
    permits: number,
    signal?: AbortSignal,
    waitMs = 0,
  ): (onSend?: () => void) => Promise<RateDecision> {
    const run = log.beginChange(waitMs);
    const readers: Readers<RateDecision | Promise<RateGrant>> = {
      allowed: (reply) => granted(reply.integer(), reply.remainder()),
      refused: (reply) => ({ allowed: false, remaining: reply.integer(), retryAfterMs: reply.integer() }),
    };
    const kind = failsOpen ? "brief" : "try";
    return async (onSend) =>
      run(scripts.rateAcquire, { limit, perMs, permits }, readers, { signal, onSend, kind }).catch((error) =>
        decideIfAway(error, permits),
      );
  }

  /** A reset looks first, and then names what it saw. So a late copy spares later grants. */
  const look = (): Promise<{ room: RateRoom; upTo: number }> =>
    log.read(
      scripts.ratePeek,
      { limit, perMs },
      {
        room: (reply) => ({
          room: { remaining: reply.integer(), retryAfterMs: reply.integer() },
          upTo: reply.integer(),
        }),
      },
    );

  return strictCalls<RateLimiter>({
    peek: async () => (await look()).room,
    async refund(grant, asked) {
      const permits = readPermits(asked, Number.MAX_SAFE_INTEGER);
      if (grant === UNRECORDED) return { refunded: 0, remaining: 0 };
      // A late copy of a partial refund would give back more, so its receipt must last as long as the grant.
      const run = log.beginChange(asked === undefined ? 0 : perMs);
      const at = await timeOfGrant(logKey(), grant);
      let { refunded, remaining, gapAt } = await run(
        scripts.rateRefund,
        { limit, perMs, permits, at },
        REFUND,
      );
      for (let sent = 1; gapAt && sent < MOST_REFUND_REQUESTS; sent++) {
        const args = { limit, perMs, permits: 0, at: gapAt };
        ({ remaining, gapAt } = await log.change(scripts.rateRefund, args, REFUND));
      }
      return { refunded, remaining };
    },
    async reset() {
      const { upTo } = await look();
      for (let hasMore = true; hasMore; ) {
        const readers = { cleared: () => false, more: () => true };
        hasMore = await log.change(scripts.rateReset, { limit, perMs, upTo }, readers);
      }
    },
    tryAcquire: async (permits) => beginTake(readPermits(permits, 1))(),
    async acquire(asked, waitOptions) {
      const permits = readPermits(asked, 1);
      const { wait: given = client.defaults.waitMs, signal } = readOptions(waitOptions, ["wait", "signal"]);
      const waitMs = readWait(given);
      const wait = new Wait(client, { waitMs, signal: readSignal(signal) });
      function refusal(problem: string, retryAfterMs: number): LockBusyError {
        const message = `Rate limiter ${describeName(name)} ${problem}.`;
        return new LockBusyError(message, retryAfterMs, { lock: name, reason: "rate-limited" });
      }
      if (permits > limit) throw refusal(`has a limit of ${limit}, so ${permits} can never fit`, perMs);
      let take = beginTake(permits, signal, waitMs);
      return wait.throughOutages<RateGrant>(async (poll) => {
        const decision = await take(poll.onSend);
        if (decision.allowed) return { value: decision };
        const { retryAfterMs } = decision;
        if (wait.waitedMs + retryAfterMs > poll.waitMs)
          throw refusal("has no room within the wait", retryAfterMs);
        take = beginTake(permits, signal, waitMs);
        // All waiters are told the same time, so each adds a random delay, which grows as its wait goes on.
        return { delayMs: Math.max(retryAfterMs + Math.random() * 20, pollDelayMs(poll)), from: now() };
      });
    },
  });
}
