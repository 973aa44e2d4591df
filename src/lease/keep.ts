import type { Client } from "../client/client.js";
import type { WaitUntilFunction } from "../core/platform.js";
import type { Grant } from "../store/hold.js";
import { ActiveLease } from "./active-lease.js";
import { CoveredWork } from "./covered-work.js";
import type { Completion } from "./lifecycle.js";
import { type RenewalSettings, startRenewal } from "./renewal.js";

export interface Keeping {
  /** The lease that the grant re-enters. */
  outer?: ActiveLease | undefined;
  /** Asked when the work has ended, for a step to take in place of the plain release. */
  completion?: () => Completion | undefined;
}

/** Starts to keep a grant, for work that is yet to be opened under it. */
export async function keep(
  client: Client,
  grant: Grant,
  request: RenewalSettings & { waitUntil: WaitUntilFunction | undefined },
  { outer, completion }: Keeping = {},
): Promise<CoveredWork> {
  const active = new ActiveLease(client, grant, outer, request.waitUntil);
  const setStalled = await startRenewal(active, grant.reading, request);
  return new CoveredWork(active, { setStalled, close: () => active.end(completion?.()) }, request.waitUntil);
}
