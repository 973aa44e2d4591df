/** A client's dealings with the checker and the store. */
import type { Lease } from "../../src/index.js";
import { newId } from "../../src/util/ids.js";
import { type ClientMessage, type HoldRecord, type StoreReply, trueTime } from "./history.js";

export const tell = (message: ClientMessage): void => void process.send?.(message);

const awaited = new Map<string, (value: number | undefined) => void>();
process.on("message", ({ id, value }: StoreReply) => {
  awaited.get(id)?.(value);
  awaited.delete(id);
});

/** Reads, or with a value writes. Gives nothing if the token is refused. */
export function askStore(name: string, token: number, value?: number): Promise<number | undefined> {
  const id = newId();
  tell({ type: "store", id, name, token, value });
  return new Promise((resolve) => awaited.set(id, resolve));
}

/**
 * Reports the times at which the library vouches for a lease. Each time is read before the library is asked,
 * so a pause in between can only shorten what is reported.
 */
export class Witness {
  readonly #lease: Lease;
  readonly #record: HoldRecord;
  readonly #hasRunningClock: boolean;

  constructor(lease: Lease, facts: Pick<HoldRecord, "kind" | "share" | "nodes">, hasRunningClock: boolean) {
    this.#lease = lease;
    this.#hasRunningClock = hasRunningClock;
    this.#record = {
      type: "hold",
      id: newId(),
      names: [lease.name].flat(),
      token: lease.token,
      enteredAt: trueTime(),
      ...facts,
    };
    this.look();
  }

  /** A clock that stands still cannot vouch for anything, as the docs say of Workers. */
  look(): void {
    const at = trueTime();
    if (this.#hasRunningClock && this.#lease.remainingMs() > 0) this.#record.vouchedAt = at;
    tell(this.#record);
  }

  async checkpoint(): Promise<void> {
    const at = trueTime();
    await this.#lease.checkpoint();
    this.#record.vouchedAt = at;
    tell(this.#record);
  }

  /** `withLock` returned a value, which says that the lease covered the work up to `endedAt`. */
  covered(endedAt: number): void {
    if (this.#hasRunningClock) tell({ ...this.#record, vouchedAt: endedAt });
  }
}
