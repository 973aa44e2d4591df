import type { Client } from "../client/client.js";
import { RedisUnavailableError } from "../core/errors.js";
import type { Completion } from "../lease/last-step.js";
import type { CallOptions } from "../redis/database.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import type { Hold } from "../store/hold.js";
import { callFor, releaseReaders } from "../store/wire.js";
import { ignore } from "../util/time.js";
import type { ClaimRequest } from "./options.js";
import type { Stored } from "./stored-values.js";

export interface Result extends Stored {
  keepMs: number;
  /** For how long after `keepMs` the result may still be served while another run is under way. */
  staleMs?: number;
  /** A provisional result is stored while the run goes on, and counts only if that run is killed. */
  isProvisional?: boolean;
  /** The payload to store if Redis will not take the real one. It says only that the work is done. */
  barePayload?: string;
}

/** The tries that the caller waits for. More are made in the background. */
const TRIES_TO_RECORD = 6;
const LARGE_VALUE_LENGTH = 65_536;

/** `onCut` is called if later callers will get less than the result. */
export function completionOf(
  { store, logUnheard }: Client,
  hold: Hold,
  result: Result & Pick<ClaimRequest, "fingerprint" | "details">,
  onCut: (what: "bare" | "invalidated") => void = ignore,
): Completion {
  const db = store.database("guard");
  const { fingerprint = "", details = "", barePayload = "" } = result;
  const isCache = hold.space === "flight";

  async function send(kept: Result, options: CallOptions): Promise<number | undefined> {
    const { space, name, id, token } = hold;
    const { payload, extra, keepMs, staleMs = 0, isProvisional = false } = kept;
    const args = {
      space,
      name,
      id,
      token,
      payload,
      extra,
      keepMs,
      staleMs,
      isProvisional,
      fingerprint,
      details,
      canBeInvalidated: isCache,
    };
    return db.run(scripts.complete, callFor(db, args, options, "result"), {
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
    send(result, { tries: TRIES_TO_RECORD, isRetriedLater: true, ...options }).catch((error) => {
      if (rounds++ > 0 || !mayBeTheValue(error)) throw error;
      onCut("bare");
      logUnheard(error);
      return send(bare, { ...options, tries: 1, isQuiet: true });
    });
}

/** Frees the claim of a `singleFlight` load, and counts it as failed. */
export function loadFailureOf({ store }: Client, hold: Hold): Completion {
  const db = store.database("guard");
  return (options) => db.run(scripts.failLoad, callFor(db, hold, options), releaseReaders);
}
