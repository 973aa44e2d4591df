import type { Client } from "../client/client.js";
import { keepAlive } from "../core/platform.js";
import { redirectIn, toThrowable } from "../core/redirects.js";
import { run } from "../lease/run.js";
import { ran } from "../lease/streams.js";
import type { Work } from "../lease/types.js";
import { readFunction, readOptions } from "../util/input.js";
import { claim } from "./claim.js";
import { type GuardKey, readKey } from "./keys.js";
import { type ClaimRequest, GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { rememberMsFor } from "./steps.js";
import { keptAsExtra, keptIn, NOTHING, type Stored, storedValue } from "./stored-values.js";

export interface OnceOptions extends GuardOptions {
  /** How long duplicates are answered from the record, with a unit. Default `"1d"`. */
  remember?: string;
  /** Whether a throw means that the work was done. Default: it does if it is a framework's redirect. */
  isDone?(error: unknown): boolean | PromiseLike<boolean>;
  /** Aborts the wait. */
  signal?: AbortSignal;
}

export type Remembered<T> =
  /** An earlier call ran the work, and this is its value. */
  | { status: "replayed"; value: T }
  /** An earlier call ran the work, but left nothing that could be stored. */
  | { status: "done" };

export type OnceResult<T> =
  | { status: "ran"; value: T }
  | Remembered<T>
  /** Another call is running the work, and may yet fail. */
  | { status: "running" };

export { readRemember } from "./options.js";

function replay<T>(stored: Stored): Remembered<T> {
  const kept = keptIn<T>(stored);
  if (kept && "redirect" in kept) throw toThrowable(kept.redirect);
  return kept ? { status: "replayed", value: kept.value } : { status: "done" };
}

function storedOf(result: PromiseSettledResult<Stored>): Stored {
  if (result.status === "fulfilled") return result.value;
  const redirect = redirectIn(result.reason);
  return redirect?.form ? keptAsExtra({ redirect }) : NOTHING;
}

/** Thrown in place of work that was never begun, and so is not for `isDone` to judge. */
export class NotStarted extends Error {}

export const ONCE_OPTIONS = ["remember", "isDone", "signal", ...GUARD_OPTIONS] as const;

/** Checks the options, for any number of keys. */
export function prepareOnce(
  client: Client,
  given?: OnceOptions,
): { runOnce<T>(name: string, fn: Work<T>): Promise<OnceResult<T>>; request: ClaimRequest } {
  const { remember, isDone = redirectIn, ...options } = readOptions(given, ONCE_OPTIONS);
  const request = readClaimRequest(client, "once", options);
  const keepMs = rememberMsFor(remember);
  readFunction("isDone", isDone);
  client.store.assertSingle("once");

  async function runOnce<T>(name: string, fn: Work<T>): Promise<OnceResult<T>> {
    const claimed = await claim(client, { ...request, keepMs, spec: { ...request.spec, name } });
    if (claimed.status === "stored") return replay(claimed);
    if (claimed.status !== "claimed") return { status: "running" };
    const value = await run(claimed.covered, {
      work: () => fn(claimed.lease),
      isDone: (thrown) => !(thrown instanceof NotStarted) && isDone(thrown),
      keep: (value: T) => storedValue(value),
      finish: ({ result, failure }) =>
        failure ? undefined : claimed.record({ ...storedOf(result), keepMs }),
    });
    return ran(value);
  }
  return { runOnce, request };
}

export async function once<T>(
  client: Client,
  key: GuardKey,
  fn: Work<T>,
  options?: OnceOptions,
): Promise<OnceResult<T>> {
  const name = readKey(key);
  const { runOnce, request } = prepareOnce(client, options);
  return keepAlive(runOnce(name, readFunction("fn", fn)), request.waitUntil);
}
