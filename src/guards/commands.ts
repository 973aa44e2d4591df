/** One function for each of the guards' scripts. */
import { LockBusyError } from "../errors.js";
import type { Backend } from "../lock/backend.js";
import { abandon, callFor, type Identity, lost, readGrant, releaseReaders } from "../lock/commands.js";
import type { Grant, Hold } from "../lock/hold.js";
import { type Answer, backoffMs, type Contender } from "../lock/waiting.js";
import type { Call, CallOptions, Database } from "../redis/database.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import { readText } from "../util/input.js";
import { ignore } from "../util/time.js";
import type { ClaimRequest } from "./options.js";

/** Why a caller need not, or may not, run the work. */
export type Unclaimed =
  | { status: "stored"; payload: string }
  | { status: "running"; retryAfterMs: number }
  | { status: "mismatch" };

export interface Result {
  /** One line of text. Empty for work that left nothing that could be stored. */
  payload: string;
  keepMs: number;
  fingerprint?: string | undefined;
}

/** About five seconds' worth, since work that goes unrecorded is run again. */
const TRIES_TO_RECORD = 8;

function callWithResult(db: Database, hold: Identity, args: Call["args"], options?: CallOptions): Call {
  const call = callFor(db, hold, args, options);
  return { ...call, keys: [...call.keys, `${call.keys[0]}:result`] };
}

function claimant(db: Database, request: ClaimRequest, id: string): Contender<Unclaimed> {
  const { want, fingerprint = "", sharedId } = request;
  const withdraw = (): Promise<void> => abandon(db, { ...want, id });
  let awaitedToken = 0;
  let mayLandLate = false;
  const onFailure = (): void => {
    mayLandLate = !sharedId;
  };
  return {
    canStartOver: true,
    abandon: withdraw,
    async poll(poll) {
      const args = [want.ttlMs, fingerprint, awaitedToken, +(poll.isLast && !sharedId)];
      const call = callWithResult(db, { ...want, id }, args, { ...poll, onFailure });
      const answer = await db.run<Answer<Unclaimed>>(scripts.claim, call, {
        held: (reply) => ({ grant: readGrant(reply, want, id) }),
        stored: (reply) => ({ outcome: { status: "stored", payload: reply.text() } }),
        mismatch: () => ({ outcome: { status: "mismatch" } }),
        running(reply) {
          const claimLeftMs = reply.integer();
          awaitedToken ||= reply.integer();
          return {
            delayMs: Math.min(claimLeftMs, poll.isLast ? Infinity : backoffMs(poll)),
            from: reply.sentAt,
          };
        },
        lost,
      });
      // A hit leaves no receipt, so a copy that is still on its way could claim the key for nobody.
      if (mayLandLate && "outcome" in answer) await withdraw();
      return answer;
    },
  };
}

export async function claim(backend: Backend, request: ClaimRequest): Promise<Grant | Unclaimed> {
  const db = backend.onlyDatabase("guard");
  try {
    return await backend.wait(request, (id) => claimant(db, request, id));
  } catch (error) {
    if (error instanceof LockBusyError) return { status: "running", retryAfterMs: error.retryAfterMs };
    throw error;
  }
}

/** Resolves to the time since the claim, unless the result had been stored before. */
export function complete(
  backend: Backend,
  hold: Hold,
  result: Result,
  options?: CallOptions,
): Promise<number | undefined> {
  const db = backend.onlyDatabase("guard");
  const args = [
    hold.token,
    result.keepMs,
    result.fingerprint ?? "",
    +(hold.space === "flight"),
    result.payload,
  ];
  return db.run(
    scripts.complete,
    callWithResult(db, hold, args, { ...options, tries: TRIES_TO_RECORD }),
    releaseReaders,
  );
}

export async function invalidate(backend: Backend, key: string): Promise<void> {
  const db = backend.onlyDatabase("invalidate");
  const record = db.keys.of("flight", readText("key", key));
  await db.run(
    scripts.invalidate,
    { name: key, keys: [record, `${record}:result`], args: [] },
    { invalidated: ignore },
  );
}
