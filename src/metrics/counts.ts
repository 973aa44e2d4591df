/** What an event adds to its group's counts, and what those counts mean. */
import { RedisUnavailableError } from "../errors.js";
import type { LockEvent } from "../events.js";
import { namesOf } from "../store/spec.js";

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

/** Half of a surrogate pair cannot be written as UTF-8, so two groups that differed by one would show as one. */
const groupOf = (name: string): string =>
  name
    .replace(/:.*/s, "")
    .slice(0, 64)
    .replace(/\p{Cs}/gu, "?");

export const groupsOf = ({ name }: LockEvent): string[] => [...new Set(namesOf(name).map(groupOf))];

function observation(histogram: "wait" | "hold", ms: number): string {
  const bound = BUCKET_BOUNDS_MS.find((each) => ms <= each) ?? "more";
  return `${histogram}:${bound}=1 ${histogram}:sum=${Math.round(ms)}`;
}

export const isRedisError = (event: LockEvent): boolean =>
  event.type === "error" && event.error instanceof RedisUnavailableError;

export const redisErrorPairs = (count: number): string => `error=${count}`;

export function pairsFor(event: LockEvent): string | undefined {
  if (event.type === "acquired") return `acquired=1 ${observation("wait", event.waitedMs)}`;
  if (event.type === "released") return observation("hold", event.heldMs);
  return event.type === "busy" || event.type === "lost" ? `${event.type}=1` : undefined;
}

export function readGroup(group: string, pairs: string): GroupMetrics {
  const stored = new Map(pairs.split(" ").map((pair) => pair.split("=") as [string, string]));
  const count = (name: string): number => Number(stored.get(name) ?? 0);
  const histogram = (name: string): Histogram => ({
    counts: [...BUCKET_BOUNDS_MS, "more"].map((bound) => count(`${name}:${bound}`)),
    sumMs: count(`${name}:sum`),
  });
  return {
    group,
    acquired: count("acquired"),
    busy: count("busy"),
    lost: count("lost"),
    redisErrors: count("error"),
    wait: histogram("wait"),
    hold: histogram("hold"),
  };
}
