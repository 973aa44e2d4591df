/** What a client process is told when it starts, and the settings and names that all of them share. */

export type Clock = "true" | "ahead" | "behind" | "frozen";
export type Plant = "release by anyone" | "stall" | "second loader";

export interface ClientOrder {
  seed: number;
  clock: Clock;
  /** The URL of the previous release's `dist` folder, for a process that is to run it. */
  previousRelease?: string | undefined;
  plant?: Plant | undefined;
}

export const TTL_MS = 400;
export const TIMEOUT_MS = TTL_MS / 2;
export const LATCH_COUNT = 3;

/** The databases, by their index in a request. */
export const SINGLE = 0;
export const QUORUM = [1, 2, 3];

const numbered = (group: string, count: number): string[] =>
  Array.from({ length: count }, (_, index) => `${group}:${index}`);

/** A multi-lock takes names of one cluster. */
export const CLUSTERS = numbered("cluster", 6).map((cluster) => numbered(`${cluster}/name`, 4));

export const NAMES = {
  mutex: numbered("mutex", 64),
  shared: numbered("shared", 16),
  pool: numbered("pool", 8),
  renewed: numbered("renewed", 3),
  crowded: numbered("crowded", 1),
  clustered: CLUSTERS.flat(),
};
export const QUORUM_NAMES = { brief: numbered("quorum", 12), renewed: numbered("quorum-renewed", 2) };
/** So many that a process takes most of them for unused, and tries the shortcut for a name with no record. */
export const RARE_NAMES = numbered("rare", 2000);
/** Under the real default lease, which outlasts a round. */
export const LONG_NAMES = numbered("long", 3);

export const GUARD_KEYS = {
  flight: numbered("flight", 8),
  debounce: numbered("debounce", 2),
};

/** The lock whose progress a name counts towards. A name may idle for a multi-lock, but its whole cluster may not. */
export const lockOf = (name: string): string => name.split("/")[0] as string;
