/** The one runner: every call that runs work under a lease goes through `keep`, and then `run`. */

import type { Client } from "../client/client.js";
import { HeartbeatError, LeaseLostError } from "../core/errors.js";
import { keepAlive, type WaitUntilFunction } from "../core/platform.js";
import { redirectIn } from "../core/redirects.js";
import type { Grant } from "../store/hold.js";
import { ActiveLease } from "./active-lease.js";
import { joinCompany } from "./company.js";
import { CoveredWork, enclosingWork, type Failure } from "./covered-work.js";
import { lossIn, outcomeOf } from "./ending.js";
import type { Completion } from "./last-step.js";
import { type RenewalSettings, startRenewal } from "./renewal.js";
import { coverOutput } from "./streams.js";

type Awaitable<T> = T | PromiseLike<T>;

export interface Outcome<Kept> {
  /** What was kept of the callback's value, or what it threw. */
  result: PromiseSettledResult<Kept>;
  /** The first failure of any part: the callback, its output, or work in the background. */
  failure: Failure | undefined;
}

/** A call's work, and what the call makes of it. */
export interface Job<T, Kept = undefined> {
  work(): Awaitable<T>;
  /** Whether a throw ends the callback well. By default it does if it is a framework's redirect. */
  isDone?(thrown: unknown): Awaitable<unknown>;
  /** Takes what `finish` needs of the value, before the caller gets it and can change it. */
  keep?(value: T): Kept;
  /** Asked once, when every part has ended. It gives the step that ends the hold, or nothing for a plain release. */
  finish?(outcome: Outcome<Kept>): Awaitable<Completion | undefined>;
  /** The value is a right answer even if the lease did not cover it. */
  answersAfterLoss?: boolean;
  /** With `false`, the caller is answered before Redis has confirmed that the lease covered the work. */
  awaitsEnding?: boolean;
}

interface Keeping {
  /** The lease that the grant re-enters. */
  outer?: ActiveLease | undefined;
  /** Ends the hold, in place of a plain release, if the work cannot begin. */
  giveBack?: Completion;
}

/** Starts to keep a grant. */
export async function keep(
  client: Client,
  grant: Grant,
  request: RenewalSettings & { waitUntil: WaitUntilFunction | undefined },
  { outer, giveBack }: Keeping = {},
): Promise<CoveredWork> {
  const active = new ActiveLease(client, grant, { outer, waitUntil: request.waitUntil });
  joinCompany(active, enclosingWork()[0]?.active);
  // Work must not begin on the promise of renewals that will not come.
  const setStalled = await startRenewal(active, grant, request).catch(async (cause) => {
    await active.end(giveBack);
    throw new HeartbeatError(`The heartbeat could not start: ${cause?.message}`, { cause });
  });

  async function end(completion?: Completion): ReturnType<ActiveLease["end"]> {
    const ending = await active.end(completion);
    if (ending.answer.is === "missing") client.logUnheard(ending.answer.error);
    return ending;
  }
  return new CoveredWork(active, { setStalled, end });
}

async function callBack<T, Kept>(
  covered: CoveredWork,
  job: Job<T, Kept>,
): Promise<Outcome<Kept> & { value?: T }> {
  const { isDone = redirectIn } = job;
  try {
    const value = await job.work();
    const kept = job.keep?.(value) as Kept;
    const result = { status: "fulfilled", value: kept } as const;
    return { result, failure: undefined, value: (await coverOutput(value, covered)) as T };
  } catch (thrown) {
    const [verdict] = await Promise.allSettled([(async () => isDone(thrown))()]);
    const reason = verdict.status === "rejected" ? verdict.reason : thrown;
    const hasEndedWell = verdict.status === "fulfilled" && verdict.value;
    return { result: { status: "rejected", reason }, failure: hasEndedWell ? undefined : { error: reason } };
  }
}

/** Settles as the callback does: after the hold has ended, or at once if other parts of the work go on. */
export async function run<T, Kept>(covered: CoveredWork, job: Job<T, Kept>): Promise<T> {
  const { answersAfterLoss, awaitsEnding = true } = job;
  const { result, failure, value } = await covered.begin(() => callBack(covered, job));
  covered.fail(failure);
  // Work that goes on after the answer may be waiting for that answer to be read.
  const { calls } = covered.nested;
  while (calls.size > 0 && !covered.has("output", "background")) await Promise.allSettled(calls);

  const isUnawaited = covered.has("background") || answersAfterLoss;
  if (isUnawaited && job.finish) covered.ended.then((ending) => logUnrecorded(covered, lossIn(ending)));
  // With no word from Redis to come, the clock must be read even if its timer has not fired.
  if (!awaitsEnding) covered.active.deadline.ringIfPassed();
  const { standing } = covered;
  const leaving = covered.leave(async (failure) => job.finish?.({ result, failure }));
  if (!awaitsEnding) keepAlive(leaving, covered.waitUntil);
  const ending = awaitsEnding ? await leaving : standing;
  if (result.status === "rejected") throw result.reason;
  if (answersAfterLoss) return value as T;
  return outcomeOf({ status: "fulfilled", value: value as T }, ending);
}

function logUnrecorded({ active }: CoveredWork, reason: ReturnType<typeof lossIn>): void {
  if (reason) active.client.logUnheard(new LeaseLostError(reason));
}
