/** What the client processes tell the checker, and ask of the store. */

/** One clock for every process on the machine, which no client skews. */
export const trueTime = (): number => Number(process.hrtime.bigint() / 1000n) / 1000;

/** A lease, for as long as the library vouched for it. */
export interface HoldRecord {
  type: "hold";
  /** A later record with the same id replaces an earlier one. */
  id: string;
  kind: string;
  names: string[];
  token: number;
  /** How much of each name it takes: 1 for a writer, 0 for a reader, and in between for permits. */
  share: number;
  enteredAt: number;
  /** The last moment at which the lease was said to be valid. Absent if it never was. */
  vouchedAt?: number;
  /** For a quorum: the nodes that granted it. */
  nodes?: number[];
}

export interface OnceRecord {
  type: "once";
  key: string;
  /** `recorded` is a run whose result Redis confirmed. */
  status: "recorded" | "replayed";
  value: string;
}

/** A value that `fenced` acknowledged writing, one more than the holder had read. */
export interface IncrementRecord {
  type: "increment";
  key: string;
  value: number;
}

export interface StoreRequest {
  type: "store";
  id: string;
  name: string;
  token: number;
  /** Absent for a read. */
  value?: number;
}

export interface StoreReply {
  id: string;
  /** Absent if the token was refused. */
  value?: number;
}

export type ClientMessage = HoldRecord | OnceRecord | IncrementRecord | StoreRequest;

export interface Address {
  url: string;
  token: string;
}

export interface ClientOrder {
  seed: number;
  clock: "true" | "ahead" | "behind" | "frozen";
  single: Address;
  quorum: Address[];
  hasBrokenRelease: boolean;
}

export const TTL_MS = 400;
export const SEMAPHORE_LIMIT = 4;

/** Every name in use, by what takes it. Multi-locks take the mutexes' names. */
export const NAMES = Object.fromEntries(
  Object.entries({ mutex: 24, shared: 6, pool: 3, quorum: 6 }).map(([group, count]) => [
    group,
    Array.from({ length: count }, (_, index) => `${group}:${index}`),
  ]),
) as Record<"mutex" | "shared" | "pool" | "quorum", string[]>;
