import { now } from "../util/time.js";
import type { RedisClient } from "./connection.js";

const PROBE_EVERY_MS = 1000;

/** What this process has learnt of one database. It changes no answer, only what is worth sending. */
export class Health {
  refusesFlag = false;
  /** How long the last answered request took, or 0 before there is one. */
  roundTripMs = 0;
  answers = 0;
  #answeredAt = -Infinity;
  /** When the newest request that failed was sent, if none has been answered since. */
  #missedAt = -Infinity;
  /** Set while it is taken to be down. */
  #probeAt: number | undefined;

  get silentMs(): number {
    return now() - this.#answeredAt;
  }

  get isDown(): boolean {
    return this.#probeAt !== undefined;
  }

  answered(sentAt: number): void {
    this.answers++;
    this.#answeredAt = now();
    this.roundTripMs = Math.max(1, Math.round(now() - sentAt));
    this.#probeAt = undefined;
    this.#missedAt = -Infinity;
  }

  missed(sentAt: number): void {
    this.#missedAt = Math.max(this.#missedAt, sentAt);
  }

  missedWithin(ms: number): boolean {
    return now() - this.#missedAt < ms;
  }

  /** A retry counts as missed until it is answered, or calls that retry in step would all send theirs. */
  takeRetry(sharedForMs: number): boolean {
    if (this.missedWithin(sharedForMs)) return false;
    if (this.#missedAt > -Infinity) this.missed(now());
    return true;
  }

  failed(): void {
    this.#probeAt = now() + PROBE_EVERY_MS;
  }

  /** Whether it is time to see if it is back. One request at a time does, and may take `timeoutMs`. */
  takeProbe(timeoutMs: number): boolean {
    if (now() < (this.#probeAt ?? Infinity)) return false;
    this.#probeAt = now() + timeoutMs;
    return true;
  }
}

const byClient = new WeakMap<RedisClient, Health>();

export function healthOf(client: RedisClient): Health {
  const health = byClient.get(client) ?? new Health();
  byClient.set(client, health);
  return health;
}
