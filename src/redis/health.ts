import { now } from "../util/time.js";

const PROBE_EVERY_MS = 1000;

/** What this process has learnt of one database. It changes no answer, only what is worth sending. */
export class Health {
  refusesFlag = false;
  /** How long the last answered request took, or 0 before there is one. */
  roundTripMs = 0;
  answers = 0;
  #answeredAt = -Infinity;
  /** Set from the first try that gets no answer until a try gets one. */
  #outage: { since: number; probeAt: number } | undefined;

  get silentMs(): number {
    return now() - this.#answeredAt;
  }

  get isDown(): boolean {
    return this.#outage !== undefined;
  }

  get downForMs(): number {
    return this.#outage ? now() - this.#outage.since : 0;
  }

  answered(sentAt: number): void {
    this.answers++;
    this.#answeredAt = now();
    this.roundTripMs = Math.max(1, Math.round(this.#answeredAt - sentAt));
    this.#outage = undefined;
  }

  /** A request that was lost while later ones were answered shows no outage. */
  missed(sentAt: number): void {
    if (sentAt < this.#answeredAt - this.roundTripMs - 1) return;
    this.#outage = { since: this.#outage?.since ?? sentAt, probeAt: now() + PROBE_EVERY_MS };
  }

  /** Whether it is time to see if the database is back. One request at a time does, and may take `timeoutMs`. */
  takeProbe(timeoutMs: number): boolean {
    if (!this.#outage || now() < this.#outage.probeAt) return false;
    this.#outage.probeAt = now() + timeoutMs;
    return true;
  }
}
