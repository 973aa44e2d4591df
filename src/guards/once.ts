import { isHeldByEnclosingCall } from "../acquire/reentry.js";
import type { Client } from "../client/client.js";
import { type Codec, readCodec } from "../client/codec.js";
import { reportUncaught } from "../core/events.js";
import { keepAlive } from "../core/platform.js";
import { redirectIn, toThrowable } from "../core/redirects.js";
import { run } from "../lease/run.js";
import { ran } from "../lease/streams.js";
import type { Work } from "../lease/types.js";
import { readFunction, readOptions } from "../util/input.js";
import { merged } from "../util/merged.js";
import { type Claimed, claim, ownRunError } from "./claim.js";
import type { Unclaimed } from "./claim-poll.js";
import { isFailedValue } from "./failed-values.js";
import { detailsOf, otherInputError } from "./input.js";
import { type GuardKey, readKey } from "./keys.js";
import type { OnceOptions, OnceResult, Remembered } from "./once-types.js";
import { type ClaimRequest, GUARD_OPTIONS, readClaimRequest } from "./options.js";
import { isEnclosingOnce, isStep, rememberMsFor, stepMsFor } from "./steps.js";
import { keptIn, NOTHING, type Stored, storedRedirect, toStored } from "./stored-values.js";

function storedOf(result: PromiseSettledResult<Stored>): Stored {
  if (result.status === "fulfilled") return result.value;
  const redirect = redirectIn(result.reason);
  return redirect?.form ? storedRedirect(redirect) : NOTHING;
}

/** Thrown in place of work that was never begun, and so is not for `isDone` to judge. */
export class NotStarted extends Error {}

export const ONCE_OPTIONS = [
  "remember",
  "isDone",
  "isFailure",
  "input",
  "codec",
  "signal",
  ...GUARD_OPTIONS,
] as const;

/** What differs between the keys of a batch. `details` is the digest of the key's `input`. */
type OwnTerms = Pick<ClaimRequest, "holdsFrom"> & { details: string };

interface PreparedOnce<T> {
  request: ClaimRequest;
  codec: Codec | undefined;
  /** `onFailure` is called if `fn` returns a failure. */
  runOnce(name: string, fn: Work<T>, own: OwnTerms, onFailure?: () => void): Promise<OnceResult<T>>;
}

/** Checks the options, for any number of keys. */
export function prepareOnce<T>(client: Client, given?: OnceOptions<T>): PreparedOnce<T> {
  const {
    remember,
    isDone = redirectIn,
    isFailure = isFailedValue,
    input: _,
    codec = client.codec,
    ...options
  } = readOptions(given, ONCE_OPTIONS);
  const keepMs = rememberMsFor(remember);
  const request = merged(readClaimRequest(client, "once", options), { keepMs, stepMs: stepMsFor(remember) });
  const hasChosenWait = options.wait !== undefined;
  // The guard around a step would take "running" for success, and be recorded without the step.
  const mustFinish = !hasChosenWait && isStep();
  if (mustFinish) request.waitMs = client.defaults.waitMs;
  readFunction("isDone", isDone);
  readFunction("isFailure", isFailure);
  readCodec(codec);
  client.store.assertSingle("once");

  function replay(name: string, stored: Stored): Remembered<T> {
    const kept = keptIn<T>(stored, codec);
    if (kept && "redirect" in kept) throw toThrowable(kept.redirect);
    if (kept && "value" in kept) return { status: "replayed", value: kept.value };
    if (kept) reportUncaught(client, name, kept.refusal);
    return { status: "done" };
  }

  function store(name: string, value: unknown): Stored {
    const { payload, extra, refusal } = toStored(value, codec);
    if (refusal) reportUncaught(client, name, refusal);
    return { payload, extra };
  }

  async function claimKey(name: string, own: OwnTerms): Promise<Claimed | Unclaimed> {
    const spec = { ...request.spec, name };
    const keyed = merged(request, merged(own, { spec }));
    if (!isEnclosingOnce(client, name)) return claim(client, keyed);
    // An enclosing run has a key of this name. If that run is a guard, one try shows whether it is on this database.
    // A transaction has no claim for a try to find, so it is taken to be on this database.
    const answer = isHeldByEnclosingCall(client, spec) && (await claim(client, { ...keyed, waitMs: 0 }));
    if (answer && answer.status !== "running") return answer;
    const busy = answer ? answer.busy : ownRunError(spec);
    if (!hasChosenWait) throw busy;
    if (request.waitMs > 0) client.emit({ type: "error", name, error: busy });
    return { status: "running", busy };
  }

  async function runOnce(
    name: string,
    fn: Work<T>,
    own: OwnTerms,
    onFailure?: () => void,
  ): Promise<OnceResult<T>> {
    const claimed = await claimKey(name, own);
    if (claimed.status === "mismatch" && own.details) throw otherInputError(name);
    if (claimed.status === "stored") return replay(name, claimed);
    if (claimed.status === "running" && mustFinish) throw claimed.busy;
    if (claimed.status !== "claimed") {
      return {
        status: "running",
        retryAfterMs: claimed.status === "running" ? claimed.busy.retryAfterMs : 1,
      };
    }
    let hasFailed = false;
    const value = await run(claimed.covered, {
      async work() {
        const returned = await fn(claimed.lease);
        hasFailed = Boolean(await isFailure(returned));
        if (hasFailed) onFailure?.();
        return returned;
      },
      isDone: (thrown) => !(thrown instanceof NotStarted) && isDone(thrown),
      keep: (value: T) => (hasFailed ? NOTHING : store(name, value)),
      finish: ({ result, failure }) =>
        failure || hasFailed ? undefined : claimed.record(merged(storedOf(result), { keepMs })),
    });
    return ran(value);
  }
  return { runOnce, request, codec };
}

export async function once<T>(
  client: Client,
  key: GuardKey,
  fn: Work<T>,
  options?: OnceOptions<T>,
): Promise<OnceResult<T>> {
  const name = readKey(key);
  const { runOnce, request } = prepareOnce(client, options);
  readFunction("fn", fn);
  const digest = detailsOf(options?.input);
  const runWith = (details: string): Promise<OnceResult<T>> => runOnce(name, fn, { details });
  return keepAlive(digest ? digest.then(runWith) : runWith(""), request.waitUntil);
}
