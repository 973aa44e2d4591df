/** One function for each of the guards' scripts. */
import { waitForGrant } from "../acquire/attempt.js";
import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import type { Client } from "../client.js";
import { LockBusyError } from "../errors.js";
import type { Completion } from "../lease/lifecycle.js";
import type { Call, CallOptions, Database } from "../redis/database.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import type { Grant, Hold, HoldKey } from "../store/hold.js";
import type { Attempt, Refusal } from "../store/lock-store.js";
import { describeName } from "../store/spec.js";
import { grantReaders, keysOf, releaseReaders } from "../store/wire.js";
import { readText } from "../util/input.js";
import { backoffMs, type Poll } from "../util/poll.js";
import { ignore } from "../util/time.js";
import type { ClaimRequest } from "./options.js";

/** Why a caller need not, or may not, run the work. */
export type Unclaimed =
  { status: "stored"; payload: string } | { status: "running"; busy: LockBusyError } | { status: "mismatch" };

export interface Result {
  /** One line of text. Empty for work that left nothing that could be stored. */
  payload: string;
  keepMs: number;
  fingerprint?: string | undefined;
}

type Answer = Grant | Refusal | { outcome: Unclaimed };

/** About five seconds' worth, since work that goes unrecorded is run again. */
const TRIES_TO_RECORD = 8;

function callFor<Args>(db: Database, hold: HoldKey, args: Args, options: CallOptions): Call<Args & HoldKey> {
  const keys = keysOf(db, hold);
  return { ...options, name: hold.name, keys: [...keys, `${keys[0]}:result`], args: { ...hold, ...args } };
}

export async function claim(client: Client, request: ClaimRequest): Promise<Grant | Unclaimed> {
  const db = client.store.database("guard");
  const { spec, fingerprint = "" } = request;
  let awaitedToken = 0;
  let mayLandLate = false;

  async function ask(attempt: Attempt, poll: Poll): Promise<Answer> {
    const hold = { ...spec, id: attempt.id };
    const args = { ttlMs: spec.ttlMs, fingerprint, awaitedToken, spendsId: poll.isLast && attempt.ownsId };
    const onFailure = (): void => {
      mayLandLate = attempt.ownsId;
    };
    const answer = await db.run(scripts.claim, callFor(db, hold, args, { ...poll, onFailure }), {
      ...grantReaders(hold),
      stored: (reply): Answer => ({ outcome: { status: "stored", payload: reply.text() } }),
      mismatch: (): Answer => ({ outcome: { status: "mismatch" } }),
      running(reply): Answer {
        const delayMs = Math.min(reply.integer(), poll.isLast ? Infinity : backoffMs(poll));
        awaitedToken ||= reply.integer();
        return { delayMs, from: reply.sentAt, next: attempt };
      },
    });
    // A hit leaves no receipt, so a copy that is still on its way could claim the key for nobody.
    if (mayLandLate && "outcome" in answer) await client.store.abandon(hold).catch(ignore);
    return answer;
  }

  try {
    return await waitForGrant(client, request, { canStartOver: true, ask });
  } catch (error) {
    if (!(error instanceof LockBusyError) || error === request.signal?.reason) throw error;
    const isOwnRun = request.waitMs > 0 && isHeldByEnclosingCall(client, spec);
    const advice = isOwnRun
      ? " That is the enclosing run, which this call has waited for. A guard cannot `reenter`."
      : "";
    const busy = new LockBusyError(
      `Another run has the key ${describeName(spec.name)}.${advice}`,
      error.retryAfterMs,
    );
    // Most guards answer "running" with no error that could say so.
    if (isOwnRun) client.emit({ type: "error", name: spec.name, error: busy });
    return { status: "running", busy };
  }
}

export function completionOf(
  { store }: Client,
  hold: Hold,
  { fingerprint = "", ...result }: Result,
): Completion {
  const db = store.database("guard");
  const args = { ...result, fingerprint, token: hold.token, canBeInvalidated: hold.space === "flight" };
  return (options) =>
    db.run(scripts.complete, callFor(db, hold, args, { ...options, tries: TRIES_TO_RECORD }), releaseReaders);
}

export async function invalidate({ store }: Client, key: string): Promise<void> {
  const db = store.database("invalidate");
  const record = db.keys.of("flight", readText("key", key));
  const call = { name: key, keys: [record, `${record}:result`], args: {} };
  await db.run(scripts.invalidate, call, { invalidated: ignore });
}
