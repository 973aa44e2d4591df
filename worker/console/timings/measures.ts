/** What is shown of any stretch of activity, in the tables and in the charts alike. */
import type { Activity } from "../../../src/metrics/history.js";
import { durationText, numberText } from "../format.js";

export interface Measure {
  title: string;
  of(activity: Activity): number | null;
  text(value: number): string;
  /** Whether the value is only a bound, which the truth is over. */
  isOver?(activity: Activity): boolean | undefined;
  /** The colour of the measure's line. `warn` and `bad` also mark a count above 0 in a table. */
  tone: "main" | "faint" | "warn" | "bad";
}

const percentile = (title: string, histogram: "wait" | "hold", which: "p50Ms" | "p99Ms"): Measure => ({
  title,
  of: (activity) => activity[histogram][which],
  text: durationText,
  isOver: (activity) => activity[histogram].over?.includes(which),
  tone: which === "p50Ms" ? "faint" : "main",
});

export const MEASURES = {
  rate: { title: "Per second", of: ({ perSecond }) => perSecond, text: numberText, tone: "main" },
  waitP50: percentile("Wait p50", "wait", "p50Ms"),
  waitP99: percentile("Wait p99", "wait", "p99Ms"),
  holdP50: percentile("Hold p50", "hold", "p50Ms"),
  holdP99: percentile("Hold p99", "hold", "p99Ms"),
  busy: { title: "Busy", of: ({ busy }) => busy, text: numberText, tone: "warn" },
  lost: { title: "Lost", of: ({ lost, forced }) => lost - forced, text: numberText, tone: "bad" },
  forced: { title: "Forced", of: ({ forced }) => forced, text: numberText, tone: "main" },
  errors: { title: "Redis errors", of: ({ redisErrors }) => redisErrors, text: numberText, tone: "bad" },
} satisfies Record<string, Measure>;

export function readingOf({ of, text, isOver }: Measure, activity: Activity): string {
  const value = of(activity);
  return value === null ? "–" : `${isOver?.(activity) ? "over " : ""}${text(value)}`;
}

/** In whole percent, so that one failure in a million does not outrank a group that has become slow. */
function failing({ acquired, busy, lost, forced, redisErrors }: Activity): number {
  return Math.round(
    (100 * (busy + lost - forced + redisErrors)) / Math.max(1, acquired + busy + redisErrors),
  );
}

/** A hold that an operator had to end was a long one, so this takes a percentile that such holds cannot account for. */
function slowness({ wait, hold, forced }: Activity): number {
  const usualMs = forced < hold.count / 2 ? hold.p50Ms : 0;
  return (wait.p99Ms ?? 0) + ((forced < hold.count / 100 ? hold.p99Ms : usualMs) ?? 0);
}

export const worstFirst = (a: Activity, b: Activity): number =>
  failing(b) - failing(a) || slowness(b) - slowness(a);
