/** What a client reports of its leases and its waits. */
import type { Lease, LockName } from "../../src/index.js";
import { tell } from "./channel.js";
import { type HoldRecord, trueTime, type WaitRecord } from "./history.js";
import { lockOf } from "./order.js";

const WAIT_WORTH_TELLING_MS = 250;

let records = 0;
const nextId = (): string => `${process.pid}.${++records}`;

export type Watched = Pick<Lease, "name" | "token" | "remainingMs" | "checkpoint">;

export interface HoldFacts extends Pick<HoldRecord, "kind" | "share"> {
  nodes?: () => number[];
}

/**
 * Reports the times at which the library vouches for a lease. Each time is read before the library is asked,
 * so a pause in between can only shorten what is reported.
 */
export class Witness {
  readonly #lease: Watched;
  readonly #record: HoldRecord;
  readonly #nodes: HoldFacts["nodes"];
  readonly #hasRunningClock: boolean;

  constructor(lease: Watched, { nodes, ...facts }: HoldFacts, hasRunningClock: boolean) {
    this.#lease = lease;
    this.#nodes = nodes;
    this.#hasRunningClock = hasRunningClock;
    const [names, { token }] = [[lease.name].flat(), lease];
    this.#record = { type: "hold", id: nextId(), names, token, enteredAt: trueTime(), ...facts };
    if (!this.look()) tell(this.#record);
  }

  /** A clock that stands still cannot vouch for anything, as the docs say of Workers. */
  look(): boolean {
    const at = trueTime();
    const isValid = this.#hasRunningClock && this.#lease.remainingMs() > 0;
    if (isValid) this.#vouch(at);
    return isValid;
  }

  async checkpoint(): Promise<void> {
    const at = trueTime();
    await this.#lease.checkpoint();
    this.#vouch(at);
  }

  /** `withLock` returned a value or a stream ended well, which says that the lease covered the work up to `endedAt`. */
  covered(endedAt: number): void {
    if (this.#hasRunningClock) this.#vouch(endedAt);
  }

  #vouch(at: number): void {
    this.#record.vouchedAt = at;
    if (this.#nodes) this.#record.nodes = this.#nodes();
    tell(this.#record);
  }
}

const waits = new Set<Omit<WaitRecord, "until">>();

/** Returns the function that ends the wait. */
export function beginWait(name: LockName): () => void {
  const lock = lockOf([name].flat()[0] as string);
  const wait = { type: "wait", id: nextId(), lock, from: trueTime() } as const;
  waits.add(wait);
  return () => waits.delete(wait);
}

export function reportWaits(): void {
  setInterval(() => {
    const until = trueTime();
    for (const wait of waits) if (until - wait.from > WAIT_WORTH_TELLING_MS) tell({ ...wait, until });
  }, WAIT_WORTH_TELLING_MS / 2);
}
