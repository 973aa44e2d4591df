/** A group's counts, and how they are stored. */

/** The upper bound of each bucket but the last, which has none. A stored count is named after its bound. */
export const BUCKET_BOUNDS_MS = [
  10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 60_000, 300_000,
];

export interface Histogram {
  /** How many fell in each bucket: one more than there are bounds. */
  counts: number[];
  sumMs: number;
}

export interface GroupMetrics {
  /** The names' part before the first colon, or `"_other"` once there are too many groups. */
  group: string;
  acquired: number;
  busy: number;
  lost: number;
  redisErrors: number;
  wait: Histogram;
  hold: Histogram;
}

export type Counts = Omit<GroupMetrics, "group">;

/** Gives a stored count by its name. */
export type Count = (name: string) => number;

/** `pairs` is the stored form: `<count's name>=<number>`, with spaces between. */
export function countsIn(pairs: string): Count {
  const stored = new Map(pairs.split(" ").map((pair) => pair.split("=") as [string, string]));
  return (name) => Number(stored.get(name) ?? 0);
}

export function readCounts(pairs: string): Counts {
  const count = countsIn(pairs);
  const histogram = (name: string): Histogram => ({
    counts: [...BUCKET_BOUNDS_MS, "more"].map((bound) => count(`${name}:${bound}`)),
    sumMs: count(`${name}:sum`),
  });
  return {
    acquired: count("acquired"),
    busy: count("busy"),
    lost: count("lost"),
    redisErrors: count("error"),
    wait: histogram("wait"),
    hold: histogram("hold"),
  };
}
