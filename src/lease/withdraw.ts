import type { Client } from "../client/client.js";
import { keepAlive, type WaitUntilFunction } from "../core/platform.js";
import type { CallOptions } from "../redis/database.js";
import { mayPass } from "../redis/failures.js";
import type { HoldKey } from "../store/hold.js";
import { retryInBackground } from "../util/backoff.js";

export type Withdrawal = (key: HoldKey, options: CallOptions) => Promise<unknown>;

/** The tries are few, since in a lasting outage every failed call makes this many. */
const BACKGROUND_TRIES = 4;

/** Takes back an id whose requests may have won something for nobody. It never rejects. */
export async function withdraw(
  { store }: Client,
  key: HoldKey,
  { waitUntil }: { waitUntil?: WaitUntilFunction | undefined },
  step: Withdrawal = (key, options) => store.abandon(key, options),
): Promise<void> {
  const hasFailed = (options: CallOptions): Promise<boolean> => step(key, options).then(() => false, mayPass);
  if (!(await hasFailed({ tries: 1 }))) return;
  keepAlive(retryInBackground(hasFailed, { tries: BACKGROUND_TRIES, isDispensable: true }), waitUntil);
}
