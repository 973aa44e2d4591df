/** A transaction's first request: the wait for its lock, whose grant brings the values. */

import { type Answer, waitForGrant } from "../acquire/attempt.js";
import type { Client } from "../client/client.js";
import { InvalidArgumentError } from "../core/errors.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/data.generated.js";
import type { Step } from "../redis/step.js";
import type { Attempt } from "../store/lock-store.js";
import { pollArgs, refusalReaders } from "../store/queue-poll.js";
import { describeName, namesOf } from "../store/spec.js";
import { lost, readGrant } from "../store/wire.js";
import { newId } from "../util/ids.js";
import { merged } from "../util/merged.js";
import type { Poll } from "../util/poll.js";
import { MOST_TRANSACTION_BYTES } from "./draft.js";
import { answerTo, type Begun, followersOf, type Member, MOST_MEMBERS, withoutObjected } from "./member.js";
import { type Done, readObjections } from "./once.js";
import { transactionCall } from "./wire.js";

/** A transaction is fenced, so a short lease is safe, and it frees a killed process's keys soon. */
const SHORT_LEASE_MS = 3000;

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
