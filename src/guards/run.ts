/** What every guard does: claim, run, then store the result and release in one script. */
import { ReentryScope } from "../acquire/reentry.js";
import type { Client } from "../client/client.js";
import type { LeaseLostError } from "../core/errors.js";
import { keepAlive } from "../core/platform.js";
import { outcomeOf } from "../lease/ending.js";
import { keep } from "../lease/keep.js";
import { lentLeaseOf } from "../lease/lease.js";
import type { Completion } from "../lease/lifecycle.js";
import type { Lease, Work } from "../lease/types.js";
import type { Grant } from "../store/hold.js";
import { claim, completionOf, loadFailureOf, type Result, type Unclaimed } from "./commands.js";
import type { ClaimRequest } from "./options.js";

export interface Finished<T> {
  value: T;
  /** Set if the run was displaced, so that its result was not stored. */
  loss?: LeaseLostError;
}

/** Says what to store once all of the work has ended. If it is never called, the key is freed for another run. */
export type Recorder = (result: Result | "load-failed") => void;

export interface Claimed {
  status: "claimed";
  /** Rejects only with the work's own error. */
  run<T>(work: (lease: Lease, record: Recorder) => T | PromiseLike<T>): Promise<Finished<T>>;
}

/** Starts to keep a claim, and gives the function that runs its work. `completion` is asked when all of that has ended. */
export async function startRun(
  client: Client,
  grant: Grant,
  request: ClaimRequest,
  completion: () => Completion | undefined,
): Promise<<T>(work: Work<T>) => Promise<Finished<T>>> {
  const covered = await keep(client, grant, request, { completion });
  return async (work) => {
    const caller = covered.open("caller");
    const lease = lentLeaseOf(covered, request.spec.name);
    const [result] = await Promise.allSettled([new ReentryScope(covered).enter(async () => work(lease))]);
    const ending = await caller.close();
    try {
      return { value: outcomeOf(result, ending) };
    } catch (error) {
      if (result.status === "rejected") throw error;
      return { value: result.value, loss: error as LeaseLostError };
    }
  };
}

/** In two steps, so that a caller can tell edgelock's failures from those of the work. */
export async function beginRun(client: Client, request: ClaimRequest): Promise<Claimed | Unclaimed> {
  const grant = await claim(client, request);
  if ("status" in grant) return grant;
  const { fingerprint, details } = request;
  const { hold } = grant;
  let completion: Completion | undefined;
  const record: Recorder = (result) => {
    if (result === "load-failed") completion = loadFailureOf(client, hold);
    else {
      const store = completionOf(client, hold, { ...result, fingerprint, details });
      if (result.isProvisional) keepAlive(store({ tries: 3 }), request.waitUntil);
      else completion = store;
    }
  };
  const run = await startRun(client, grant, request, () => completion);
  return { status: "claimed", run: (work) => run((lease) => work(lease, record)) };
}
