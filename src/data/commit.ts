import type { Client } from "../client/client.js";
import { CommitUnknownError, ConflictError, LeaseLostError } from "../core/errors.js";
import { NOTHING, type Stored } from "../guards/stored-values.js";
import { type Ending, lossIn } from "../lease/ending.js";
import type { Completion } from "../lease/last-step.js";
import * as scripts from "../redis/scripts/data.generated.js";
import type { Step } from "../redis/step.js";
import type { Hold } from "../store/hold.js";
import { isInDoubt } from "../store/lock-store.js";
import { namesOf } from "../store/spec.js";
import { lossFrom } from "../store/wire.js";
import { merged } from "../util/merged.js";
import { now } from "../util/time.js";
import { onceIsRunning, readStored, transactionCall } from "./wire.js";

export interface Writes {
  changes: string[];
  once?: ({ name: string; keepMs: number } & Stored) | undefined;
}

/** `earlier` is the record of a duplicate that got there first, in which case nothing was written. */
type Verdict = { heldMs?: number; earlier?: Stored; error?: unknown };

/** A receipt lasts a minute. Without one, a hold that was committed looks like one that ran out. */
const RECEIPT_TRUSTED_MS = 55_000;

/** A transaction's second request, which ends its hold. */
export class Commit {
  readonly #client: Client;
  readonly #hold: Hold;
  readonly #grantedAt: number;
  #verdict: Verdict | undefined;
  /** Whether another process may have sent this commit so long ago that its receipt has gone. */
  #mayBeForgotten = false;

  /** `grantedAt`, by Redis's clock, is for a hold that is carried, and whose earlier commits cannot be seen here. */
  constructor(client: Client, hold: Hold, grantedAt = Infinity) {
    this.#grantedAt = grantedAt;
    this.#client = client;
    this.#hold = hold;
  }

  /** Only the step's first try sends the writes. The caller is then told their outcome, so later tries only release. */
  step(writes: Writes): Completion {
    const release: Completion = (options) => this.#client.store.release(this.#hold, options);
    return async (options) => {
      if (this.#verdict) return release(options);
      const sentAt = now();
      let mayHaveLanded = false;
      const onFailure = (error: unknown): void => {
        mayHaveLanded ||= isInDoubt(error);
        options.onFailure?.(error);
      };
      try {
        this.#verdict = await this.#send(writes, { ...options, onFailure });
        return this.#verdict.heldMs;
      } catch (error) {
        const isLoss = error instanceof LeaseLostError;
        const isPastReceipt = now() - sentAt > RECEIPT_TRUSTED_MS;
        const isUnknown = this.#mayBeForgotten || (mayHaveLanded && (!isLoss || isPastReceipt));
        this.#verdict = { error: isUnknown ? new CommitUnknownError(error) : error };
        if (isLoss || isUnknown) throw error;
        return release(options);
      }
    };
  }

  /** Gives the record of a duplicate that committed first, or nothing if these writes landed. Otherwise it throws. */
  earlierRecord(ending: Ending): Stored | undefined {
    if (!this.#verdict) throw new LeaseLostError(lossIn(ending) ?? "lapsed");
    if (this.#verdict.error) throw this.#verdict.error;
    return this.#verdict.earlier;
  }

  #send({ changes, once }: Writes, options: Step): Promise<Verdict> {
    const db = this.#client.store.database("transaction");
    const { payload, extra, keepMs } = once ?? { keepMs: 0, ...NOTHING };
    const args = merged(this.#hold, { payload, extra, keepMs, changes });
    return db.run(scripts.commit, transactionCall(db, args, once?.name, options), {
      released: (reply): Verdict => ({ heldMs: reply.integer() }),
      "already-released": () => ({}),
      conflict: (reply) => ({ error: new ConflictError(namesOf(args.name)[reply.integer() - 1]) }),
      stored: (reply) => ({ earlier: readStored(reply) }),
      running: (reply) => ({ error: onceIsRunning(reply, once?.name) }),
      lost: (reply) => {
        const loss = lossFrom(reply);
        const hasRunOut = loss.reason === "lapsed" || loss.reason === "taken";
        this.#mayBeForgotten = hasRunOut && reply.integer() - this.#grantedAt > RECEIPT_TRUSTED_MS;
        throw loss;
      },
    });
  }
}
