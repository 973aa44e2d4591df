/** What every guard does: claim, run, then store the result and release in one script. */
import { ReentryScope } from "../acquire/reentry.js";
import type { Client } from "../client.js";
import type { LeaseLostError } from "../errors.js";
import { outcomeOf } from "../lease/ending.js";
import { keep } from "../lease/keep.js";
import { lentLeaseOf } from "../lease/lease.js";
import type { Completion } from "../lease/lifecycle.js";
import type { Work } from "../lease/types.js";
import { claim, completionOf, type Unclaimed } from "./commands.js";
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
  client: Client,
  request: ClaimRequest,
  keepMs: number,
): Promise<Claimed | Unclaimed> {
  const grant = await claim(client, request);
  if ("status" in grant) return grant;
  const { spec, fingerprint } = request;
  const { hold } = grant;
  let completion: Completion | undefined;
  const covered = await keep(client, grant, request, { completion: () => completion });

  async function run<T>(work: Work<T>, payloadOf: (value: T) => string | undefined): Promise<Finished<T>> {
    const caller = covered.open("caller");
    let value: T;
    try {
      value = await new ReentryScope(covered).enter(() => work(lentLeaseOf(covered, spec.name)));
      const payload = payloadOf(value);
      if (payload !== undefined) completion = completionOf(client, hold, { payload, keepMs, fingerprint });
    } catch (error) {
      await caller.close();
      throw error;
    }
    const ending = await caller.close();
    try {
      return { value: outcomeOf({ status: "fulfilled", value }, ending) };
    } catch (loss) {
      return { value, loss: loss as LeaseLostError };
    }
  }
  return { status: "claimed", run };
}
