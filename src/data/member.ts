/** The transactions that wait in a line, and which of them may share the grant of the first. */
import type { Answer } from "../acquire/attempt.js";
import type { LockRequest } from "../acquire/options.js";
import type { Place } from "../acquire/place.js";
import type { InvalidArgumentError } from "../core/errors.js";
import type { Grant } from "../store/hold.js";
import type { Found } from "./draft.js";
import type { Done, Objection, Once } from "./once.js";

export const MOST_MEMBERS = 250;

/** A call that waits for its keys. */
export interface Member {
  request: LockRequest;
  once: Once | undefined;
  place?: Place<Member> | undefined;
  mayStartShort?: boolean;
  /** The answer that another member's request has brought for it. */
  served?: (() => Answer<Done, Begun>) | undefined;
  /** Set with a grant that is served to it, and to be called if it gives up before it uses that grant. */
  passOn?: () => void;
}

/** The hold has the member's own token. Each follower has the next one, and the last of them is the holder's. */
export interface Begun extends Grant {
  /** The value of each key, or why the transaction cannot go on and must give the lock back. */
  found: Map<string, Found> | InvalidArgumentError;
  followers: Member[];
}

/** Ends a member's wait in its line with an answer. */
export function serve(member: Member, answer: NonNullable<Member["served"]>): void {
  member.served = answer;
  member.place?.leave();
}

export function answerTo(objection: Objection | undefined): Answer<Done, Begun> {
  if (objection && "done" in objection) return { outcome: objection.done, isReplay: true };
  throw objection && "error" in objection ? objection.error : new Error("The reply lacks its objection");
}

/** One lease can serve two calls only if they would have kept it in the same way. */
const hasSameTerms = ({ spec, heartbeat, maxHoldMs }: LockRequest, other: LockRequest): boolean =>
  spec.ttlMs === other.spec.ttlMs &&
  spec.hasDefaultTtl === other.spec.hasDefaultTtl &&
  maxHoldMs === other.maxHoldMs &&
  Object(heartbeat).start === Object(other.heartbeat).start &&
  (heartbeat === false) === (other.heartbeat === false);

export function followersOf({ place, request }: Member): Member[] {
  const canFollow = ({ names, rider }: Place<Member>): boolean =>
    rider !== undefined &&
    hasSameTerms(request, rider.request) &&
    names.length === place?.names.length &&
    names.every((name, index) => name === place.names[index]);
  return place?.followers(MOST_MEMBERS - 1, canFollow).map(({ rider }) => rider as Member) ?? [];
}

/** Answers the followers whose `once` keys are done or running, and gives those that are to run. */
export function withoutObjected(followers: Member[], objections: Map<Once | undefined, Objection>): Member[] {
  const toRun: Member[] = [];
  for (const follower of followers) {
    const objection = objections.get(follower.once);
    if (!objection) toRun.push(follower);
    else if ("isUnread" in objection) break;
    else if (follower.place?.isWaiting) serve(follower, () => answerTo(objection));
  }
  return toRun;
}
