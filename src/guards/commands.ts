/** One function for each of the guards' scripts. */
import { type Answer as AnswerOr, waitForGrant } from "../acquire/attempt.js";
import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import type { Client } from "../client/client.js";
import { LockBusyError, RedisUnavailableError } from "../core/errors.js";
import type { Completion } from "../lease/lifecycle.js";
import type { CallOptions } from "../redis/database.js";
import { escapeText, unescapeText } from "../redis/keys.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import type { Grant, Hold } from "../store/hold.js";
import type { Attempt } from "../store/lock-store.js";
import { describeName } from "../store/spec.js";
import { callFor, grantReaders, releaseReaders } from "../store/wire.js";
import { backoffMs, type Poll } from "../util/poll.js";
import { ignore } from "../util/time.js";
import type { ClaimRequest } from "./options.js";
import type { Stored } from "./stored-values.js";

/** Why a caller need not, or may not, run the work. */
export type Unclaimed =
  | ({ status: "stored" } & Stored)
  | { status: "running"; busy: LockBusyError }
  | { status: "mismatch" }
  | { status: "failed" };

export interface Result extends Stored {
  keepMs: number;
  /** For how long after that it may be served while another run is under way. */
  staleMs?: number;
  /** Stored at once, and standing only if the run is killed before it ends. */
  isProvisional?: boolean;
  /** The payload to store if Redis will not take the real one. It says only that the work is done. */
  barePayload?: string;
}

type Answer = AnswerOr<Unclaimed>;

/** About a second's worth. The rest of the tries are made in the background. */
const TRIES_TO_RECORD = 6;
const LARGE_VALUE_LENGTH = 65_536;

export async function claim(client: Client, request: ClaimRequest): Promise<Grant | Unclaimed> {
  const db = client.store.database("guard");
  const { spec, label, fingerprint = "", details = "", takesStale = false, failsFast } = request;
  let awaitedToken = 0;
  let mayLandLate = false;

  async function ask(attempt: Attempt, poll: Poll & CallOptions): Promise<Answer> {
    const hold = { ...spec, id: attempt.id };
    const spendsId = poll.isLast && attempt.ownsId;
    const args = {
      ttlMs: spec.ttlMs,
      label: escapeText(label),
      fingerprint,
      details,
      awaitedToken,
      spendsId,
      takesStale,
    };
    const onFailure = (): void => {
      mayLandLate = attempt.ownsId;
    };
    const answer = await db.run(
      scripts.claim,
      callFor(db, { ...hold, ...args }, { ...poll, onFailure }, "result"),
      {
        ...grantReaders(hold),
        stored: (reply): Answer => ({
          outcome: { status: "stored", payload: reply.text(), extra: reply.text() },
          isReplay: true,
        }),
        mismatch: (): Answer => ({ outcome: { status: "mismatch" } }),
        failed: (): Answer => ({ outcome: { status: "failed" } }),
        running(reply): Answer {
          const delayMs = Math.min(reply.integer(), poll.isLast ? Infinity : backoffMs(poll));
          const leastToken = reply.integer();
          awaitedToken ||= leastToken;
          return { delayMs, from: reply.sentAt, next: attempt, blockedBy: unescapeText(reply.text()) };
        },
      },
    );
    // A hit leaves no receipt, so a copy that is still on its way could claim the key for nobody.
    if (mayLandLate && "outcome" in answer) await client.store.abandon(hold).catch(ignore);
    return answer;
  }

  try {
    return await waitForGrant(client, request, { canStartOver: true, failsFast, ask });
  } catch (error) {
    if (!(error instanceof LockBusyError) || error === request.signal?.reason) throw error;
    const isOwnRun = request.waitMs > 0 && isHeldByEnclosingCall(client, spec);
    const advice = isOwnRun
      ? " That is the enclosing run, which this call has waited for. A guard cannot `reenter`."
      : "";
    const busy = new LockBusyError(
      `Another run has the key ${describeName(spec.name)}.${advice}`,
      error.retryAfterMs,
      error,
    );
    // Most guards answer "running" with no error that could say so.
    if (isOwnRun) client.emit({ type: "error", name: spec.name, error: busy });
    return { status: "running", busy };
  }
}

/** `onCut` is called if later callers will get less than the result. */
export function completionOf(
  { store }: Client,
  hold: Hold,
  {
    fingerprint = "",
    details = "",
    barePayload = "",
    ...result
  }: Result & Pick<ClaimRequest, "fingerprint" | "details">,
  onCut: (what: "bare" | "invalidated") => void = ignore,
): Completion {
  const db = store.database("guard");
  const isCache = hold.space === "flight";

  async function send(kept: Stored & { keepMs: number }, options: CallOptions): Promise<number | undefined> {
    const isHidden = isCache && !kept.payload;
    const args = {
      staleMs: 0,
      isProvisional: false,
      ...kept,
      fingerprint,
      details,
      token: hold.token,
      canBeInvalidated: isCache,
      isHidden,
    };
    return db.run(scripts.complete, callFor(db, { ...hold, ...args }, options, "result"), {
      ...releaseReaders,
      invalidated(reply) {
        onCut("invalidated");
        return reply.integer();
      },
    });
  }

  const bare = { payload: barePayload, extra: "", keepMs: isCache ? 0 : result.keepMs };
  const size = result.payload.length + result.extra.length;
  // A proxy's refusal of a large request looks like an outage.
  const mayBeTheValue = (error: unknown): boolean =>
    error instanceof RedisUnavailableError &&
    size > (error.reason === "unreachable" ? LARGE_VALUE_LENGTH : barePayload.length);
  let rounds = 0;
  return (options) =>
    send(result, { tries: TRIES_TO_RECORD, ...options }).catch((error) => {
      if (rounds++ > 0 || !mayBeTheValue(error)) throw error;
      onCut("bare");
      return send(bare, { ...options, tries: 1, isQuiet: true });
    });
}

/** Frees the claim of a `singleFlight` load, and counts it as failed. */
export function loadFailureOf({ store }: Client, hold: Hold): Completion {
  const db = store.database("guard");
  return (options) => db.run(scripts.failLoad, callFor(db, hold, options), releaseReaders);
}
