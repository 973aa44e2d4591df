import type { Client } from "../client/client.js";
import { LockBusyError } from "../core/errors.js";
import { type HoldOutcome, OUTCOME, type WaitReport } from "../core/events.js";
import { isControlFlow } from "../core/platform.js";
import { type Grant, refOf } from "../store/hold.js";
import type { Attempt } from "../store/lock-store.js";
import { merged } from "../util/merged.js";
import { deferred } from "../util/time.js";
import type { LockRequest } from "./options.js";
import type { Wait } from "./wait.js";

/** The one event that ends a wait. */
export class WaitLog {
  blockedBy: string | undefined;
  readonly #client: Client;
  readonly #request: Pick<LockRequest, "spec" | "signal">;
  readonly #wait: Wait;

  constructor(client: Client, request: Pick<LockRequest, "spec" | "signal">, wait: Wait) {
    this.#client = client;
    this.#request = request;
    this.#wait = wait;
  }

  granted({ hold, reading }: Grant, { ownsId }: Attempt): Grant {
    const report = this.#report();
    const outcome = deferred<HoldOutcome>();
    this.#client.emit({
      type: "acquired",
      ...report,
      token: hold.token,
      ref: refOf(hold),
      ...(!ownsId && { isRepeatable: true }),
      [OUTCOME]: outcome.promise,
    });
    // Every retry under a shared id must get the same handle, and each has waited for a different time.
    const waitedMs = ownsId ? report.waitedMs : undefined;
    return { hold: merged(hold, { waitedMs }), reading, onOutcome: outcome.resolve };
  }

  /** A guard's record made the grant needless, or ruled it out. */
  answered(isReplay: boolean | undefined): void {
    const report = this.#report();
    this.#client.emit(
      isReplay ? { type: "replayed", ...report } : { type: "gaveUp", reason: "failed", ...report },
    );
  }

  failed(error: unknown): void {
    const { emit } = this.#client;
    const report = this.#report();
    if (error === this.#request.signal?.reason) emit({ type: "gaveUp", reason: "aborted", ...report });
    else if (error instanceof LockBusyError) emit({ type: "busy", ...report });
    else if (!isControlFlow(error)) emit({ type: "gaveUp", reason: "failed", ...report });
  }

  #report(): WaitReport & Pick<LockRequest["spec"], "name"> {
    const { blockedBy } = this;
    const { name } = this.#request.spec;
    return {
      name,
      waitedMs: this.#wait.waitedMs,
      requests: this.#wait.requests,
      ...(blockedBy && { blockedBy }),
    };
  }
}
