import type { Client } from "../client/client.js";
import { RedisUnavailableError } from "../core/errors.js";
import type { Completion } from "../lease/last-step.js";
import { isOutage } from "../redis/failures.js";
import { LARGE_CHARACTERS } from "../redis/loads.js";
import type { Reply } from "../redis/reply.js";
import * as scripts from "../redis/scripts/guards.generated.js";
import type { Step } from "../redis/step.js";
import type { Hold } from "../store/hold.js";
import { callFor, releaseReaders } from "../store/wire.js";
import { merged } from "../util/merged.js";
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

  async function send(kept: Result, step: Step): Promise<number | undefined> {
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
    return db.run(
      scripts.complete,
      callFor(db, args, step, "result"),
      merged(releaseReaders, {
        invalidated(reply: Reply) {
          onCut("invalidated");
          return reply.integer();
        },
      }),
    );
  }

  const bare = { payload: barePayload, extra: "", keepMs: isCache ? 0 : result.keepMs };
  const size = result.payload.length + result.extra.length;
  const isRefused = (error: unknown): boolean =>
    error instanceof RedisUnavailableError && /refused|quota/.test(error.reason) && size > barePayload.length;

  let hasSentBare = false;

  function sendBare(error: unknown, { onFailure }: Step): Promise<number | undefined> {
    hasSentBare = true;
    onCut("bare");
    logUnheard(error);
    return send(bare, { kind: "aside", onFailure });
  }

  /** A proxy's refusal of a large request looks like an outage, but the database then answers a small one. */
  async function tellSizeFromOutage(error: unknown, step: Step): Promise<number | undefined> {
    if (await store.extend(hold, { ttlMs: 0 }, { kind: "aside" }).then(() => false, isOutage)) throw error;
    return send(result, { kind: "recheck", onFailure: step.onFailure }).catch((again) =>
      isOutage(again) || isRefused(again) ? sendBare(again, step) : Promise.reject(again),
    );
  }

  return (step) =>
    send(result, step.kind === "last" ? { ...step, kind: "record" } : step).catch((error) => {
      if (isRefused(error) && !hasSentBare) return sendBare(error, step);
      if (step.kind === "last" && isOutage(error) && size > LARGE_CHARACTERS)
        return tellSizeFromOutage(error, step);
      throw error;
    });
}

/** Frees the claim of a `singleFlight` load, and counts it as failed. */
export function loadFailureOf({ store }: Client, hold: Hold): Completion {
  const db = store.database("guard");
  return (step) => db.run(scripts.failLoad, callFor(db, hold, step), releaseReaders);
}
