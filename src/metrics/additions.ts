/** What an event adds to its groups' counts. A lock's wait is added with its hold, so that both take one write. */
import { RedisUnavailableError } from "../core/errors.js";
import type { GrantReport, LockEvent } from "../core/events.js";
import { escapeText } from "../redis/keys.js";
import { namesOf } from "../store/spec.js";
import { BUCKET_BOUNDS_MS } from "./counts.js";
import { narrowBoundFor } from "./percentiles.js";

export interface Addition {
  groups: string[];
  pairs: string;
  /** Set for an event that may be reported twice. Redis ignores a second addition with this id for `lifeMs`. */
  mark?: { id: string; lifeMs: number };
}

type Counted = Omit<Addition, "groups">;

const REPEATS_WITHIN_MS = 600_000;
/** A forced holder may notice only when its lease runs out, and the longest is a day. */
const NOTICED_WITHIN_MS = 86_400_000 + REPEATS_WITHIN_MS;

/** Half of a surrogate pair cannot be written as UTF-8, so two groups that differed by one would show as one. */
const groupOf = (name: string): string =>
  name
    .replace(/:.*/s, "")
    .slice(0, 64)
    .replace(/\p{Cs}/gu, "?");

export const groupsOf = ({ name }: LockEvent): string[] => [...new Set(namesOf(name).map(groupOf))];

/** A failed look-up has no name, and so no group to count under. */
export const isRedisError = (event: LockEvent): boolean =>
  event.type === "error" && event.error instanceof RedisUnavailableError && event.name.length > 0;

export const errorsIn = (group: string, count: number): Addition => ({
  groups: [group],
  pairs: `error=${count}`,
});

function observation(histogram: "wait" | "hold", ms: number | undefined): string {
  if (ms === undefined) return "";
  const bound = BUCKET_BOUNDS_MS.find((each) => ms <= each) ?? "more";
  return `${histogram}:${bound}=1 ${histogram}<${narrowBoundFor(ms)}=1 ${histogram}:sum=${Math.round(ms)} `;
}

const grantPairs = ({ waitedMs }: GrantReport): string =>
  waitedMs === undefined ? "" : `acquired=1 ${observation("wait", waitedMs)}`;

const onceForHold = (token: number, grant: GrantReport, step: string, pairs = ""): Counted => ({
  pairs: grantPairs(grant) + pairs,
  mark: { id: `${step}:${token}:${grant.ref}`, lifeMs: REPEATS_WITHIN_MS },
});

/** Both the holder and whoever forced it out report a loss, since neither knows that the other will. */
function loss(event: LockEvent & { type: "lost" | "forced" }): Counted {
  const { type, kind, name, token, heldMs } = event;
  const isForced = event.type === "forced" || event.reason === "forced";
  const [firstName = ""] = [...namesOf(name)].sort();
  const lifeMs = type === "forced" ? NOTICED_WITHIN_MS : REPEATS_WITHIN_MS;
  return {
    pairs: `lost=1 ${isForced ? "forced=1 " : ""}${observation("hold", heldMs)}`,
    mark: { id: `lost:${token}:${kind}:${escapeText(firstName)}`, lifeMs },
  };
}

function countsFor(event: LockEvent): Counted[] {
  switch (event.type) {
    case "acquired":
      return event.isRepeatable ? [onceForHold(event.token, event, "granted")] : [];
    case "busy": {
      // A busy caller of these guards is a duplicate whose work is being done, so it does not count as turned away.
      const isTurnedAway = !["once", "webhook", "request"].includes(event.kind);
      return isTurnedAway ? [{ pairs: `busy=1 ${observation("wait", event.waitedMs)}` }] : [];
    }
    case "released":
      return event.wasLost ? [] : [{ pairs: grantPairs(event) + observation("hold", event.heldMs) }];
    case "handedOff":
      return [onceForHold(event.token, event, "ended", observation("hold", event.heldMs))];
    case "lost": {
      const grants = [event, ...(event.reentries ?? [])];
      return [loss(event), ...grants.map((grant) => onceForHold(event.token, grant, "ended"))];
    }
    case "forced":
      return [loss(event)];
    default:
      return [];
  }
}

export const additionsFor = (event: LockEvent): Addition[] =>
  countsFor(event)
    .filter(({ pairs }) => pairs)
    .map((counts) => ({ ...counts, groups: groupsOf(event) }));
