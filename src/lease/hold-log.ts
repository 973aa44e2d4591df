import type { Client } from "../client/client.js";
import type { LossReason } from "../core/errors.js";
import type { GrantReport } from "../core/events.js";
import { type Hold, refOf } from "../store/hold.js";
import { now } from "../util/time.js";

/** The events of a hold after its grant. */
export class HoldLog {
  readonly #client: Client;
  readonly #hold: Hold;
  readonly #grantedAt: number | undefined;
  #wasLost = false;

  constructor(client: Client, hold: Hold, grantedAt: number | undefined) {
    this.#client = client;
    this.#hold = hold;
    this.#grantedAt = grantedAt;
  }

  /** The holds that share a token are lost together, in one event. */
  static lost(logs: HoldLog[], reason: LossReason): void {
    const [first, ...others] = logs as [HoldLog, ...HoldLog[]];
    for (const log of logs) log.#wasLost = true;
    const reentries = others.length > 0 && { reentries: others.map((log) => log.#grant()) };
    first.#client.emit({ type: "lost", ...first.#report(), reason, ...reentries });
  }

  extended(remainingMs: number): void {
    const { name, token } = this.#hold;
    this.#client.emit({ type: "extended", name, token, remainingMs });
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

  #grant(): GrantReport {
    return { ref: refOf(this.#hold), waitedMs: this.#hold.waitedMs };
  }

  #report(): GrantReport & Pick<Hold, "name" | "token"> & { heldMs: number } {
    const { name, token } = this.#hold;
    // A server did not see the grant, so it goes by the token, which is Redis's time then in microseconds.
    const heldMs =
      this.#grantedAt === undefined ? Math.max(0, Date.now() - token / 1000) : now() - this.#grantedAt;
    return { name, token, heldMs, ...this.#grant() };
  }
}
