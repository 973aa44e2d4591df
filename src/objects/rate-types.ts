import type { Duration } from "../util/input.js";

export interface RateLimiterOptions {
  /** The most permits in any window: 0 to a billion. */
  limit: number | string;
  /** The window's length, with a unit, such as `"1min"`. */
  per: string;
  /** With `"allow"`, `tryAcquire` and `acquire` say yes within one `timeout` if Redis is away. Default `"throw"`. */
  onUnavailable?: "throw" | "allow" | undefined;
}

interface RateAnswer {
  /** The permits still free in the current window. */
  remaining: number;
  /** When the permits will be free, unless another caller takes them first. 0 if allowed, and `per` if never. */
  retryAfterMs: number;
  /** Redis was away, and `onUnavailable` decided. `remaining` is then 0. */
  isUnchecked?: true;
}

export interface RateGrant extends RateAnswer {
  allowed: true;
  /** Names the permits that were taken, for `refund`. */
  grant: string;
}

export type RateDecision = RateGrant | (RateAnswer & { allowed: false; grant?: undefined });

export interface RateRoom {
  /** The permits free in the current window. */
  remaining: number;
  /** How long until a permit is free, or 0 if one is free now. */
  retryAfterMs: number;
}

export interface RateRefund {
  /** How many permits were given back. It is fewer than asked if less of the grant was left in the window. */
  refunded: number;
  remaining: number;
}

export interface RateLimiter {
  /** Takes permits (1) if they are free now. A refusal spends nothing. 0 always fits, and more than `limit` never does. */
  tryAcquire(permits?: number | string): Promise<RateDecision>;
  /** Waits for permits (1). Throws `LockBusyError` as soon as they cannot be free within `wait`. */
  acquire(
    permits?: number | string,
    options?: { wait?: Duration | undefined; signal?: AbortSignal | undefined },
  ): Promise<RateGrant>;
  /** Spends nothing, and reserves nothing. */
  peek(): Promise<RateRoom>;
  /** Gives back permits of one grant, by default all that is left of it, as for work that was not done. */
  refund(grant: string, permits?: number | string): Promise<RateRefund>;
  /** Gives back every permit taken before the call, as after a good login. */
  reset(): Promise<void>;
}
