/** What is shown of any stretch of activity, in the tables and in the charts alike. */
import type { Activity } from "../../metrics/history.js";
import { durationText, numberText } from "../format.js";

export interface Measure {
  title: string;
  of(activity: Activity): number | null;
  text(value: number): string;
  /** The colour of its line. The last two also mark a count above 0. */
  tone: "main" | "faint" | "warn" | "bad";
}

export const MEASURES = {
  rate: { title: "Per second", of: ({ perSecond }) => perSecond, text: numberText, tone: "main" },
  waitP50: { title: "Wait p50", of: ({ wait }) => wait.p50Ms, text: durationText, tone: "faint" },
  waitP99: { title: "Wait p99", of: ({ wait }) => wait.p99Ms, text: durationText, tone: "main" },
  holdP50: { title: "Hold p50", of: ({ hold }) => hold.p50Ms, text: durationText, tone: "faint" },
  holdP99: { title: "Hold p99", of: ({ hold }) => hold.p99Ms, text: durationText, tone: "main" },
  busy: { title: "Busy", of: ({ busy }) => busy, text: numberText, tone: "warn" },
  lost: { title: "Lost", of: ({ lost }) => lost, text: numberText, tone: "bad" },
  errors: { title: "Redis errors", of: ({ redisErrors }) => redisErrors, text: numberText, tone: "bad" },
} satisfies Record<string, Measure>;

export function readingOf({ of, text }: Measure, activity: Activity): string {
  const value = of(activity);
  return value === null ? "–" : text(value);
}

/** In whole percent, so that one failure in a million does not outrank a group that has become slow. */
function failing({ acquired, busy, lost, redisErrors }: Activity): number {
  return Math.round((100 * (busy + lost + redisErrors)) / Math.max(1, acquired + busy + redisErrors));
}

const slowness = ({ wait, hold }: Activity): number => (wait.p99Ms ?? 0) + (hold.p99Ms ?? 0);

export const worstFirst = (a: Activity, b: Activity): number =>
  failing(b) - failing(a) || slowness(b) - slowness(a);
