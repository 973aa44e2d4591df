import type { Client } from "../client/client.js";
import type { LossReason } from "../core/errors.js";
import type { GrantReport } from "../core/events.js";
import { type Hold, refOf } from "../store/hold.js";

/** The events that end a hold. */
export class HoldLog {
  readonly #client: Client;
  readonly #hold: Hold;
  readonly #heldMs: () => number;
  #wasLost = false;

  /** A server did not see the grant, so it goes by the token, which is Redis's time then in microseconds. */
  constructor(client: Client, hold: Hold, heldMs = () => Math.max(0, Date.now() - hold.token / 1000)) {
    this.#client = client;
    this.#hold = hold;
    this.#heldMs = heldMs;
  }

  released(heldMs: number): void {
    this.#client.emit({
      type: "released",
      ...this.#report(),
      heldMs,
      ...(this.#wasLost && { wasLost: true }),
    });
  }

  handedOff(): void {
    this.#client.emit({ type: "handedOff", ...this.#report() });
  }

  /** The holds that share a token are lost together, in one event. */
  lost(reason: LossReason, others: HoldLog[] = []): void {
    for (const log of [this, ...others]) log.#wasLost = true;
    const reentries = others.map((log) => log.#grant());
    this.#client.emit({ type: "lost", ...this.#report(), reason, ...(others.length > 0 && { reentries }) });
  }

  #grant(): GrantReport {
    return { ref: refOf(this.#hold), waitedMs: this.#hold.waitedMs };
  }

  #report(): GrantReport & Pick<Hold, "name" | "token"> & { heldMs: number } {
    const { name, token } = this.#hold;
    return { name, token, heldMs: this.#heldMs(), ...this.#grant() };
  }
}
