/** A transaction's first request: the wait for its lock, whose grant brings the values. */

import { type Answer, waitForGrant } from "../acquire/attempt.js";
import type { LockRequest } from "../acquire/options.js";
import type { Place } from "../acquire/place.js";
import type { Client } from "../client/client.js";
import { InvalidArgumentError } from "../core/errors.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/data.generated.js";
import type { Step } from "../redis/step.js";
import type { Grant } from "../store/hold.js";
import type { Attempt } from "../store/lock-store.js";
import { pollArgs, refusalReaders } from "../store/queue-poll.js";
import { describeName, namesOf } from "../store/spec.js";
import { lost, readGrant } from "../store/wire.js";
import { newId } from "../util/ids.js";
import { merged } from "../util/merged.js";
import type { Poll } from "../util/poll.js";
import { type Found, MOST_TRANSACTION_BYTES } from "./draft.js";
import { type Done, type Objection, type Once, readObjections } from "./once.js";
import { transactionCall } from "./wire.js";

const MOST_MEMBERS = 250;
/** A transaction is fenced, so a short lease is safe, and it frees a killed process's keys soon. */
const SHORT_LEASE_MS = 3000;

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

function answerTo(objection: Objection | undefined): Answer<Done, Begun> {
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

function followersOf({ place, request }: Member): Member[] {
  const canFollow = ({ names, rider }: Place<Member>): boolean =>
    rider !== undefined &&
    hasSameTerms(request, rider.request) &&
    names.length === place?.names.length &&
    names.every((name, index) => name === place.names[index]);
  return place?.followers(MOST_MEMBERS - 1, canFollow).map(({ rider }) => rider as Member) ?? [];
}

/** Answers the followers whose `once` keys are done or running, and gives those that are to run. */
function withoutObjected(followers: Member[], objections: Map<Once | undefined, Objection>): Member[] {
  const toRun: Member[] = [];
  for (const follower of followers) {
    const objection = objections.get(follower.once);
    if (!objection) toRun.push(follower);
    else if ("isUnread" in objection) break;
    else if (follower.place?.isWaiting) serve(follower, () => answerTo(objection));
  }
  return toRun;
}

function readFound(reply: Reply, keys: string[], separator: string): Begun["found"] {
  const [otherType, totalBytes] = [keys[reply.integer() - 1], reply.integer()];
  if (otherType !== undefined) {
    return new InvalidArgumentError(
      "keys",
      `has ${describeName(otherType)}, which holds another Redis type than a string.`,
    );
  }
  if (totalBytes > MOST_TRANSACTION_BYTES) {
    return new InvalidArgumentError(
      "keys",
      `hold ${totalBytes} bytes, and a transaction takes 2 MiB in all.`,
    );
  }
  const fields = reply.remainder().split(separator);
  return new Map(
    keys.map((key, index) => {
      const field = fields[index + 1] ?? "";
      const bytes = Number.parseInt(field, 10);
      if (Number.isNaN(bytes)) throw new Error("The reply lacks a value");
      return [key, { bytes, text: bytes < 0 ? null : field.slice(field.indexOf(" ") + 1) }];
    }),
  );
}

/** Resolves to the record of the `once` key instead, if that is done. */
export function begin(client: Client, member: Member): Promise<Begun | Done> {
  const db = client.store.database("transaction");
  const { request, once, place } = member;
  const { spec } = request;
  let firstId: string | undefined;

  async function ask(attempt: Attempt, poll: Poll & Step): Promise<Answer<Done, Begun>> {
    const { served } = member;
    member.served = undefined;
    if (served) return served();

    // A short grant can run out on a slow way back, after which the caller starts over under a new id.
    firstId ??= attempt.id;
    const isShort =
      member.mayStartShort && attempt.id === firstId && db.health.roundTripMs < SHORT_LEASE_MS / 6;
    const behind = followersOf(member);
    const onces = [member, ...behind].flatMap((each) => each.once ?? []);
    const args = merged(pollArgs(db, request, attempt, poll), {
      ttlMs: isShort ? SHORT_LEASE_MS : spec.ttlMs,
      tokens: MOST_MEMBERS,
      hasOwnOnce: once !== undefined,
      mostBytes: MOST_TRANSACTION_BYTES,
      separator: newId(),
    });
    function held(reply: Reply): Begun {
      const { hold, reading } = readGrant(reply, merged(spec, { id: attempt.id }));
      const followers = withoutObjected(behind, readObjections(reply, onces));
      hold.token -= followers.length;
      return { hold, reading, followers, found: readFound(reply, namesOf(spec.name), args.separator) };
    }
    function objected(reply: Reply): Answer<Done, Begun> {
      const objections = readObjections(reply, onces);
      withoutObjected(behind, objections);
      return answerTo(objections.get(once));
    }
    const readers = merged(refusalReaders(spec, attempt), { held, objected, lost });
    const call = transactionCall(db, args, onces, poll);
    return await db.run<Answer<Done, Begun>, typeof call.args>(scripts.begin, call, readers);
  }
  return waitForGrant<Done, Begun>(client, request, { canStartOver: true, place, ask });
}
