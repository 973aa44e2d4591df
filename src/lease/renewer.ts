import { spareRequests } from "../client/subrequests.js";
import { currentAccount } from "../core/invocation.js";
import { hasFewConnections, invocationLeftMs } from "../core/platform.js";
import { type Grant, hasReachedMaxHold } from "../store/hold.js";
import { now } from "../util/time.js";
import type { ActiveLease } from "./active-lease.js";
import { companyWaitMs } from "./company.js";

export interface Bounds {
  maxHoldMs: number;
  /** Gives the local time from which `maxHold` counts. It moves on while the work waits in line under its lease. */
  holdsFrom?: (() => number) | undefined;
}

/** A grown lease frees a killed holder's lock within two `ttl`s, or half the time that it had held. */
const GROWN = { ttls: 1.9, shareOfAge: 0.475 };

/** Leases that were granted together are due together, but each has a timer of its own. */
const SAME_MOMENT_MS = 5;

const NO_ANSWER =
  "Its renewal got no answer in time. On Workers a request waits while six others are open: keep fewer open, " +
  "or have a Durable Object renew the lease (`durableHeartbeat`).";
const OUT_OF_SUBREQUESTS =
  "Its renewals stopped, to keep a subrequest for the release. Use a longer `ttl`, raise `subrequests`, or have a " +
  "Durable Object renew the lease (`durableHeartbeat`).";

/** The renewals that a holder sends itself, within its invocation's subrequests. */
export class Renewer {
  readonly isFrugal: boolean;
  readonly #active: ActiveLease;
  readonly #bounds: Bounds;
  readonly #grantedAt = now();
  /** When the invocation ends, counted from the first grant as `maxHold` is. A re-entry counts from the outer grant. */
  readonly #invocationEndsMs: number;
  readonly #unanswered = new Set<AbortController>();
  #spare: number;

  constructor(active: ActiveLease, { reading }: Grant, bounds: Bounds) {
    const { client, hold } = active;
    this.#active = active;
    this.#bounds = bounds;
    this.#invocationEndsMs = reading.now - reading.since + invocationLeftMs();
    active.over.onAbort(() => this.#abortUnanswered());
    this.#spare = spareRequests(client.subrequests(), currentAccount(client.subrequests())?.spent ?? 0);
    this.isFrugal = this.#spare < (client.store.requestsPerStep * this.maxHoldMs) / (hold.ttlMs / 3);
  }

  get maxHoldMs(): number {
    const { maxHoldMs, holdsFrom } = this.#bounds;
    const inLineMs = holdsFrom ? Math.max(0, holdsFrom() - this.#grantedAt) : 0;
    return Math.round(
      Math.max(this.#active.hold.ttlMs, Math.min(inLineMs + maxHoldMs, this.#invocationEndsMs)),
    );
  }

  /** Resolves to `false` once no renewal can add more time. */
  async renew(): Promise<boolean> {
    const active = this.#active;
    if (this.#spare < active.client.store.requestsPerStep) {
      active.advice = OUT_OF_SUBREQUESTS;
      return false;
    }
    if (hasFewConnections(active.client.subrequests())) active.advice = NO_ANSWER;
    const by = { ttlMs: this.#lengthMs(), maxHoldMs: this.maxHoldMs };
    const own = new AbortController();
    this.#unanswered.add(own);
    const patienceMs = Math.max(SAME_MOMENT_MS, Math.min(companyWaitMs(active), active.remainingMs / 12));
    const onSend = (): void => void this.#spare--;
    const { reading } = await active
      .extend(by, { kind: "renewal", patienceMs, signal: own.signal, onSend })
      .finally(() => this.#unanswered.delete(own));
    active.advice = undefined;
    this.#abortUnanswered();
    return this.#bounds.holdsFrom !== undefined || !hasReachedMaxHold(reading, by.maxHoldMs);
  }

  #abortUnanswered(): void {
    for (const request of this.#unanswered) request.abort(this.#active.over.reason);
  }

  /** A `ttl` that was chosen is never lengthened. */
  #lengthMs(): number {
    const { ttlMs, hasDefaultTtl } = this.#active.hold;
    if (!this.isFrugal || !hasDefaultTtl) return ttlMs;
    return Math.round(Math.max(GROWN.ttls * ttlMs, GROWN.shareOfAge * (now() - this.#grantedAt)));
  }
}
