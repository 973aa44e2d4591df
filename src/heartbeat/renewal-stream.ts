/** The renewing end of a heartbeat. It extends a lease for as long as its holder takes the confirmations. */

import { stringToUint8Array } from "uint8array-extras";
import { LeaseLostError } from "../core/errors.js";
import type { ActiveLease } from "../lease/active-lease.js";
import { keepRenewing, STEADILY } from "../lease/renewal-loop.js";
import type { StepKind } from "../redis/step.js";
import { hasReachedMaxHold } from "../store/hold.js";
import { ignore, now, sleep } from "../util/time.js";
import { pingIntervalMs, type StreamMessage } from "./messages.js";

/** Half of the budget is kept for a holder that is too busy to rotate at once. */
export const STREAM_REQUESTS = 48;
const ROTATE_AFTER_MS = 600_000;

export class RenewalStream {
  readonly #lease: ActiveLease;
  readonly #maxHoldMs: number;
  readonly #pipe = new TransformStream<Uint8Array, Uint8Array>();
  readonly #writer = this.#pipe.writable.getWriter();
  readonly #stop = new AbortController();
  readonly #openedAt = now();
  #hasAskedToRotate = false;
  #requests = 0;

  constructor(lease: ActiveLease, maxHoldMs: number) {
    this.#lease = lease;
    this.#maxHoldMs = maxHoldMs;
  }

  /** Renews once before it answers, so a lease that this end cannot renew is an error and not a stream. */
  async open(): Promise<Response> {
    await this.#extend("checkpoint");
    const lease = this.#lease;
    const renew = (): Promise<boolean> => this.#renew();
    const remainingMs = (): number => lease.remainingMs;
    keepRenewing({ ttlMs: lease.hold.ttlMs, stopped: this.#stop.signal, remainingMs, renew }, STEADILY);
    this.#pingUntilStopped().catch(ignore);
    const headers = { "content-type": "text/event-stream", "cache-control": "no-store, no-transform" };
    return new Response(this.#pipe.readable, { headers });
  }

  get #requestsLeft(): number {
    return this.#lease.client.subrequests() - this.#requests;
  }

  async #extend(kind: StepKind): Promise<void> {
    // Renewals overlap when Redis is slow, so one may begin before the last one's end has been counted.
    if (this.#requestsLeft <= 0) throw new Error("The stream has spent its subrequests.");
    const by = { ttlMs: this.#lease.hold.ttlMs, maxHoldMs: this.#maxHoldMs };
    const { reading } = await this.#lease.extend(by, {
      kind,
      signal: this.#stop.signal,
      onSend: () => void this.#requests++,
    });
    this.#send({ type: "renewed", now: reading.now, expiry: reading.expiry, since: reading.since });
    if (hasReachedMaxHold(reading, this.#maxHoldMs)) this.#end({ type: "done" });
  }

  async #renew(): Promise<boolean> {
    try {
      await this.#extend("renewal");
    } catch (error) {
      if (!(error instanceof LeaseLostError)) throw error;
      this.#end({ type: "lost", reason: error.reason });
    } finally {
      this.#mindBudget();
    }
    return !this.#stop.signal.aborted;
  }

  #mindBudget(): void {
    const requestsLeft = this.#requestsLeft;
    if (requestsLeft <= 0) this.#end({ type: "rotate" });
    else if (requestsLeft <= STREAM_REQUESTS / 2 || now() - this.#openedAt > ROTATE_AFTER_MS) {
      if (!this.#hasAskedToRotate) this.#send({ type: "rotate" });
      this.#hasAskedToRotate = true;
    }
  }

  async #pingUntilStopped(): Promise<never> {
    for (;;) {
      await sleep(pingIntervalMs(this.#lease.hold.ttlMs), this.#stop.signal);
      this.#send({ type: "ping" });
    }
  }

  /** Nothing waits for a write: a holder whose event loop is blocked is not reading, but is still there. */
  #send(message: StreamMessage): void {
    this.#writer
      .write(stringToUint8Array(`data: ${JSON.stringify(message)}\n\n`))
      .catch(() => this.#stop.abort());
  }

  #end(message: StreamMessage): void {
    this.#send(message);
    this.#stop.abort();
    this.#writer.close().catch(ignore);
  }
}
