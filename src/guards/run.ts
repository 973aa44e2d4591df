/** What every guard does: claim, run, then store the result and release in one script. */
import type { Client } from "../client.js";
import type { LeaseLostError } from "../errors.js";
import { ActiveLease } from "../lease/active-lease.js";
import { outcomeOf } from "../lease/ending.js";
import { lentLeaseOf } from "../lease/lease.js";
import { startRenewal } from "../lease/renewal.js";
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
  const active = await startRenewal(new ActiveLease(client, grant), request);
  const { spec, fingerprint } = request;
  const { hold } = grant;

  async function run<T>(work: Work<T>, payloadOf: (value: T) => string | undefined): Promise<Finished<T>> {
    let value: T;
    let payload: string | undefined;
    try {
      value = await work(lentLeaseOf(active, spec.name));
      payload = payloadOf(value);
    } catch (error) {
      await active.end();
      throw error;
    }
    const ending = await active.end(
      payload === undefined ? undefined : completionOf(client, hold, { payload, keepMs, fingerprint }),
    );
    try {
      return { value: outcomeOf({ status: "fulfilled", value }, ending) };
    } catch (loss) {
      return { value, loss: loss as LeaseLostError };
    }
  }
  return { status: "claimed", run };
}
