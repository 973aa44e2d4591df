/** One request for a claim: the caller's half of `lua/guards/claim.lua`. */
import type { Answer } from "../acquire/attempt.js";
import type { LockBusyError } from "../core/errors.js";
import type { Database } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import type { Readers } from "../redis/reply.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import type { Step } from "../redis/step.js";
import type { Attempt, Refusal } from "../store/lock-store.js";
import { callFor, grantReaders } from "../store/wire.js";
import { merged } from "../util/merged.js";
import type { Poll } from "../util/poll.js";
import type { ClaimRequest } from "./options.js";
import type { Stored } from "./stored-values.js";

/** Why a caller need not, or may not, run the work. */
export type Unclaimed =
  | ({ status: "stored" } & Stored)
  | { status: "running"; busy: LockBusyError }
  | { status: "mismatch" }
  | { status: "failed" };

/** The run under way. `leastToken` is that of the oldest run whose result the caller may take. */
interface Running extends Pick<Refusal, "from" | "blockedBy" | "soundsAlarm"> {
  token: number;
  leftMs: number;
  leastToken: number;
}

export type Seen = Exclude<Answer<Unclaimed>, Refusal> | Running;

const UNCLAIMED: Readers<Seen> = {
  stored: (reply) => ({
    outcome: { status: "stored", payload: reply.text(), extra: reply.text() },
    isReplay: true,
  }),
  mismatch: () => ({ outcome: { status: "mismatch" } }),
  failed: () => ({ outcome: { status: "failed" } }),
  running: (reply) => ({
    from: reply.sentAt,
    leftMs: reply.integer(),
    leastToken: reply.integer(),
    blockedBy: unescapeText(reply.text()),
    soundsAlarm: reply.integer() === 1,
    token: reply.integer(),
  }),
};

/** `awaitedToken` is the first `leastToken` that the caller was told, or 0. */
export function pollClaim(
  db: Database,
  request: ClaimRequest,
  attempt: Attempt,
  poll: Poll & Step,
  awaitedToken: number,
): Promise<Seen> {
  const { spec, label, fingerprint = "", details = "", takesStale = false, stepMs = 0 } = request;
  const args = {
    space: spec.space,
    name: spec.name,
    id: attempt.id,
    ttlMs: spec.ttlMs,
    label: escapeText(label),
    fingerprint,
    details,
    awaitedToken,
    leastSleepMs: poll.leastSleepMs,
    spendsId: poll.isLast && attempt.ownsId,
    takesStale,
    stepMs,
  };
  const readers = merged(grantReaders(merged(spec, { id: attempt.id })), UNCLAIMED);
  return db.run<Seen, typeof args>(scripts.claim, callFor(db, args, poll, "result"), readers);
}
