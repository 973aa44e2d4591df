/** The last hour and day, on Redis's clock. */
import type { Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/metrics.generated.js";
import { readInteger, readOptions, readText, refuse } from "../util/input.js";
import { type Counts, countsIn, readCounts } from "./counts.js";
import { type Percentiles, percentilesOf } from "./percentiles.js";
import { byGroup, callOn } from "./totals.js";

export interface Activity extends Omit<Counts, "wait" | "hold"> {
  /** The rate of `acquired`. */
  perSecond: number;
  /** How many of `lost` were force-released. */
  forced: number;
  wait: Percentiles;
  hold: Percentiles;
}

export interface RecentOptions {
  /** Whole minutes before the present one: 1 to 60. Default 5. */
  minutes?: number | string | undefined;
}

export interface Recent {
  /** `now` and `from` are Redis's time, in milliseconds since 1970. */
  now: number;
  from: number;
  /** Every group that has totals, by name. */
  groups: (Activity & { group: string })[];
}

export interface SeriesOptions {
  /** Default `"hour"`. */
  range?: "hour" | "day" | undefined;
  /** By default all groups together. */
  group?: string | undefined;
  /** Only this many of the latest steps, which takes Redis far less time. By default the whole range. */
  steps?: number | string | undefined;
}

export interface Series {
  now: number;
  stepMs: number;
  /** Oldest first, with no gaps. `at` is when a step began, and the last is still under way. */
  points: (Activity & { at: number })[];
}

const MINUTE_MS = 60_000;
const RANGES = { hour: { stepMinutes: 1, most: 60 }, day: { stepMinutes: 60, most: 24 } };

function activityOf(pairs: string, overMs: number): Activity {
  const [counts, stored] = [readCounts(pairs), countsIn(pairs)];
  const perSecond = counts.acquired / Math.max(1, overMs / 1000);
  const [wait, hold] = [percentilesOf("wait", stored), percentilesOf("hold", stored)];
  return { perSecond, ...counts, forced: stored("forced"), wait, hold };
}

export function readRecent(db: Database, options?: RecentOptions): Promise<Recent> {
  const { minutes = 5 } = readOptions(options, ["minutes"]);
  return db.run(scripts.metricsRecent, callOn(db, { minutes: readInteger("minutes", minutes, 1, 60) }), {
    recent(reply) {
      const [now, from] = [reply.integer(), reply.integer() * MINUTE_MS];
      const groups = reply.rest(() => ({
        group: unescapeText(reply.text()),
        ...activityOf(reply.text(), now - from),
      }));
      return { now, from, groups: groups.sort(byGroup) };
    },
  });
}

export function readSeries(db: Database, options?: SeriesOptions): Promise<Series> {
  const { range = "hour", group, steps } = readOptions(options, ["range", "group", "steps"]);
  if (!Object.hasOwn(RANGES, range)) refuse("range", '"hour" or "day"', range);
  const which = { isOfAll: group === undefined, group: escapeText(readText("group", group ?? "", 0)) };
  const { stepMinutes, most } = RANGES[range];
  const stepMs = stepMinutes * MINUTE_MS;
  const args = { stepMinutes, steps: readInteger("steps", steps ?? most, 1, most), ...which };
  return db.run(scripts.metricsSeries, callOn(db, args), {
    series(reply) {
      const now = reply.integer();
      const points = reply.rest(() => {
        const at = reply.integer() * stepMs;
        return { at, ...activityOf(reply.text(), Math.min(stepMs, now - at)) };
      });
      return { now, stepMs, points };
    },
  });
}
