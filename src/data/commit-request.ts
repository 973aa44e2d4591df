/** One commit, asked until Redis says what became of it. */
import { CommitUnknownError, LeaseLostError, RedisUnavailableError } from "../core/errors.js";
import type { ActiveLease } from "../lease/active-lease.js";
import type { Readers } from "../redis/reply.js";
import * as scripts from "../redis/scripts/data.generated.js";
import type { Step } from "../redis/step.js";
import { namesOf } from "../store/spec.js";
import { lossFrom } from "../store/wire.js";
import { retryInBackground } from "../util/backoff.js";
import { merged } from "../util/merged.js";
import { now } from "../util/time.js";
import { type Done, type Objection, type Once, readObjections } from "./once.js";
import { transactionCall } from "./wire.js";

/** As `lua/data/commit.lua` takes them. */
export interface CommitTerms {
  number: number;
  digest: string;
  isLast: boolean;
  isSole: boolean;
  outlastsLease: boolean;
}

export type CommitAnswer =
  | { is: "landed"; heldMs?: number }
  /** The key is absent if only the answer to a repeated request arrived. */
  | { is: "conflict"; key: string | undefined }
  | { is: "objected"; objections: Map<Once | undefined, Objection> }
  | { is: "other-writes" };

/** A receipt lasts a minute. Without one, a hold that was committed looks like one that ran out. */
const RECEIPT_TRUSTED_MS = 55_000;
/** The last of these tries leaves more than 10 s after the first, even if it goes early with another request. */
const ASKING = { tries: 8, untilMs: 15_000 };

/** These are refused before anything is written. Any other error may have come after the writes. */
const isCertainRefusal = (error: unknown): boolean =>
  error instanceof RedisUnavailableError &&
  error.reason !== "unreachable" &&
  (error.reason !== "refused" || /size exceeded|edgelock cannot|URL is wrong/.test(error.message));

/**
 * Throws `CommitUnknownError` unless it is certain that nothing was written. `grantedAt`, by Redis's clock, is for a
 * hold that is carried, and whose earlier commits cannot be seen here.
 */
export async function sendCommit(
  { client, hold, deadline }: ActiveLease,
  {
    changes,
    records,
    grantedAt,
  }: { changes: string[]; records: (Once & Done)[]; grantedAt: number | undefined },
  terms: CommitTerms,
  step: Step,
): Promise<CommitAnswer> {
  const db = client.store.database("transaction");
  const fields = records.flatMap(({ keepMs, details, payload, extra }) => [
    String(keepMs),
    details,
    payload,
    extra,
  ]);
  const args = merged(hold, merged(terms, { changes: changes.concat(fields) }));
  const sentAt = now();
  let mayHaveLanded = false;
  let isUnknown = false;

  const readers: Readers<CommitAnswer> = {
    committed: (reply) => ({ is: "landed", heldMs: reply.integer() }),
    "already-committed": () => ({ is: "landed" }),
    "other-writes": () => ({ is: "other-writes" }),
    conflict: (reply) => ({ is: "conflict", key: namesOf(hold.name)[reply.integer() - 1] }),
    objected: (reply) => ({ is: "objected", objections: readObjections(reply, records) }),
    lost(reply) {
      const [loss, redisNow] = [lossFrom(reply), reply.integer()];
      const hasRunOut = loss.reason === "lapsed" || loss.reason === "taken";
      isUnknown = hasRunOut && redisNow - (grantedAt ?? Infinity) > RECEIPT_TRUSTED_MS;
      throw loss;
    },
    // A full database can take the writes and refuse their receipt. Only a very old hold has none for a plain reason.
    forgotten(reply) {
      const isOld = reply.integer() > deadline.expiry + RECEIPT_TRUSTED_MS;
      isUnknown = mayHaveLanded || !isOld;
      throw new LeaseLostError("lapsed");
    },
  };
  function onFailure(error: unknown): void {
    mayHaveLanded ||= !isCertainRefusal(error);
    step.onFailure?.(error);
  }

  let outcome: PromiseSettledResult<CommitAnswer> | undefined;
  const isUnanswered = (): boolean =>
    mayHaveLanded && outcome?.status === "rejected" && !(outcome.reason instanceof LeaseLostError);
  async function ask(each: Step): Promise<boolean> {
    const call = transactionCall(db, args, records, merged(each, { onFailure }));
    [outcome] = await Promise.allSettled([db.run(scripts.commit, call, readers)]);
    return isUnanswered();
  }
  if (await ask(step)) await retryInBackground((patienceMs) => ask({ kind: "retry", patienceMs }), ASKING);

  const last = outcome as PromiseSettledResult<CommitAnswer>;
  if (last.status === "fulfilled" && last.value.is === "landed") return last.value;
  if (isUnknown || isUnanswered() || (mayHaveLanded && now() - sentAt > RECEIPT_TRUSTED_MS))
    throw new CommitUnknownError(last.status === "rejected" ? last.reason : undefined);
  if (last.status === "rejected") throw last.reason;
  return last.value;
}
