import type { Client } from "../client/client.js";
import { keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { mayPass } from "../redis/failures.js";
import type { Step } from "../redis/step.js";
import type { HoldKey } from "../store/hold.js";
import { type Retry, retryInBackground } from "../util/backoff.js";

export type Withdrawal = (key: HoldKey, step: Step) => Promise<unknown>;

/** The tries are few, since in a lasting outage every failed call makes this many. */
const BACKGROUND_TRIES = 4;

/** Takes back an id whose requests may have won something for nobody. It never rejects. */
export async function withdraw(
  { store }: Client,
  key: HoldKey,
  { waitUntil }: { waitUntil?: WaitUntilFunction | undefined },
  takeBack: Withdrawal = (key, step) => store.abandon(key, step),
): Promise<void> {
  const hasFailed = (step: Step): Promise<boolean> => takeBack(key, step).then(() => false, mayPass);
  if (!(await hasFailed({ kind: "withdrawal" }))) return;
  const retry: Retry = (patienceMs) => hasFailed({ kind: "retry", patienceMs });
  keepAlive(retryInBackground(retry, { tries: BACKGROUND_TRIES, isDispensable: true }), waitUntil);
}
