/** Times are counted twice: in a few wide buckets for Prometheus, and in many narrow ones for percentiles. */
import { BUCKET_BOUNDS_MS, type Count } from "./counts.js";

/** Each percentile is within a quarter of the truth, and `null` if there was nothing to measure. */
export interface Percentiles {
  count: number;
  p50Ms: number | null;
  p99Ms: number | null;
  /** The percentiles that are only a lower bound: the true value is higher. */
  over?: ("p50Ms" | "p99Ms")[];
}

interface Estimate {
  ms: number;
  isOver?: boolean;
}

/** The narrow bounds include every wide bucket's bound. A stored count is named after its bound, so none may change. */
const NARROW_BOUNDS_MS = [
  [0, 1, 2, 3, 5, 7, 10, 14, 19, 25, 35, 50, 70, 100, 140, 190, 250, 350, 500, 700],
  [1, 1.4, 1.9, 2.5, 3.5, 5, 7, 10, 13, 17, 22, 30, 42, 60, 80, 110, 150, 210].map(
    (seconds) => seconds * 1000,
  ),
  [5, 7, 10, 14, 20, 28, 40, 56, 80, 110, 160, 220, 320, 450, 640, 900, 1260, 1800].map(
    (min) => min * 60_000,
  ),
].flat();

export const narrowBoundFor = (ms: number): number | "more" =>
  NARROW_BOUNDS_MS.find((each) => ms <= each) ?? "more";

/** The `rank`th of the `inBucket` times that are over `lower` and up to `upper`. */
function estimate(
  narrowCount: (bound: number | "more") => number,
  { lower, upper, inBucket }: { lower: number; upper: number; inBucket: number },
  rank: number,
): Estimate {
  const bounds = NARROW_BOUNDS_MS.filter((bound) => bound > lower && bound <= upper);
  let [from, seen] = [lower, 0];
  let found: Estimate | undefined;
  for (const bound of bounds) {
    seen += narrowCount(bound);
    if (seen >= rank) found ??= { ms: Math.round(Math.sqrt((from + 1) * bound)) };
    from = bound;
  }
  const pastAll = upper === Infinity ? narrowCount("more") : 0;
  if (seen + pastAll >= inBucket) return found ?? { ms: from, isOver: true };
  // Some of these times were counted in the wide bucket alone.
  if (upper === Infinity) return { ms: lower, isOver: true };
  return { ms: Math.max(0, Math.round(lower + ((upper - lower) * rank) / inBucket)) };
}

export function percentilesOf(histogram: "wait" | "hold", stored: Count): Percentiles {
  const buckets = [...BUCKET_BOUNDS_MS, Infinity].map((upper, index) => ({
    lower: BUCKET_BOUNDS_MS[index - 1] ?? -1,
    upper,
    inBucket: stored(`${histogram}:${upper === Infinity ? "more" : upper}`),
  }));
  const count = buckets.reduce((sum, { inBucket }) => sum + inBucket, 0);
  function at(share: number): Estimate | undefined {
    let rank = share * count;
    for (const bucket of buckets) {
      if (bucket.inBucket > 0 && rank <= bucket.inBucket)
        return estimate((bound) => stored(`${histogram}<${bound}`), bucket, rank);
      rank -= bucket.inBucket;
    }
    return undefined;
  }
  const both = { p50Ms: at(0.5), p99Ms: at(0.99) };
  const over = (["p50Ms", "p99Ms"] as const).filter((each) => both[each]?.isOver);
  return {
    count,
    p50Ms: both.p50Ms?.ms ?? null,
    p99Ms: both.p99Ms?.ms ?? null,
    ...(over.length > 0 && { over }),
  };
}
