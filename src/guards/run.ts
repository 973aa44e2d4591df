/** What every guard does: claim, run, then store the result and release in one script. */
import type { LeaseLostError } from "../errors.js";
import type { Backend } from "../lock/backend.js";
import type { Completion } from "../lock/holding.js";
import { lentLeaseOf } from "../lock/lease.js";
import { runSection } from "../lock/section.js";
import { startHolding, type Work } from "../lock/taking.js";
import { claim, complete, type Unclaimed } from "./commands.js";
import type { ClaimRequest } from "./options.js";

export interface Finished<T> {
  value: T;
  /** Set if the run was displaced, so that its result was not stored. */
  loss?: LeaseLostError;
}

export interface Claimed {
  status: "claimed";
  /** Rejects only with its arguments' errors. When `payloadOf` gives nothing, the key is freed for another run. */
  run<T>(work: Work<T>, payloadOf: (value: T) => string | undefined): Promise<Finished<T>>;
}

/** In two steps, so that a caller can tell edgelock's failures from those of the work. */
export async function beginRun(
  backend: Backend,
  request: ClaimRequest,
  keepMs: number,
): Promise<Claimed | Unclaimed> {
  const grant = await claim(backend, request);
  if ("status" in grant) return grant;
  const holding = await startHolding(backend, grant, request);
  const { want, fingerprint } = request;

  async function run<T>(work: Work<T>, payloadOf: (value: T) => string | undefined): Promise<Finished<T>> {
    let finished: Finished<T> | undefined;
    function completionFor(value: T): Completion | undefined {
      const payload = payloadOf(value);
      finished = { value };
      if (payload === undefined) return undefined;
      return (options) => complete(backend, holding.hold, { payload, keepMs, fingerprint }, options);
    }
    try {
      return { value: await runSection(holding, () => work(lentLeaseOf(holding, want.name)), completionFor) };
    } catch (error) {
      if (!finished) throw error;
      return { ...finished, loss: error as LeaseLostError };
    }
  }
  return { status: "claimed", run };
}
