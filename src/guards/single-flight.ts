import type { Client } from "../client/client.js";
import { type Codec, readCodec } from "../client/codec.js";
import { InvalidArgumentError, LoadFailedError, type LockError } from "../core/errors.js";
import { reportUncaught } from "../core/events.js";
import { isControlFlow, keepAlive } from "../core/platform.js";
import { redirectIn } from "../core/redirects.js";
import { unprotectedLease } from "../lease/lease.js";
import { run } from "../lease/run.js";
import { discardOutput } from "../lease/streams.js";
import type { Work } from "../lease/types.js";
import { mayGoWithout } from "../redis/failures.js";
import { describeName } from "../store/spec.js";
import { type Duration, readFunction, readOptions, readPeriod, refuse } from "../util/input.js";
import { ignore } from "../util/time.js";
import { type Claimed, claim } from "./claim.js";
import type { Unclaimed } from "./claim-poll.js";
import { type GuardKey, readCacheKey } from "./keys.js";
import { GUARD_OPTIONS, type GuardOptions, readClaimRequest } from "./options.js";
import { loadFailureOf, type Result } from "./record.js";
import { lastValueOf } from "./records.js";
import { keptIn, type Stored, storedRefusal, toStored } from "./stored-values.js";

export interface SingleFlightOptions<T = unknown> extends GuardOptions {
  /** How long the value is served, with a unit, such as `"60s"`. It may be a function of the value. */
  cacheFor: string | ((value: T) => string);
  /** For how much longer an expired value is served while it is reloaded or its load fails, with a unit. */
  staleFor?: string | undefined;
  /** How long to wait for another caller's load. Default: as long as that load is alive. */
  wait?: Duration | undefined;
  /** Stores the value, such as `superjson`. Default: the client's. */
  codec?: Codec | undefined;
  /** `"load"` calls `load` without Redis in an outage, and caches nothing. Default `"throw"`. */
  onUnavailable?: "throw" | "load" | undefined;
  /** Aborts the wait. */
  signal?: AbortSignal | undefined;
}

interface Loaded<T> {
  /** What the loader gets. */
  answer: { value: T } | { error: unknown };
  result: Result;
}

export const readStaleFor = (staleFor: unknown): number =>
  staleFor === undefined ? 0 : readPeriod("staleFor", staleFor);

function readCacheFor<T>(cacheFor: SingleFlightOptions<T>["cacheFor"] | undefined): (value: T) => number {
  if (typeof cacheFor !== "function") {
    const keepMs = readPeriod("cacheFor", cacheFor);
    return () => keepMs;
  }
  return (value) => {
    const period = cacheFor(value);
    // A period that is worked out from the value, such as the time until a token expires, can be over already.
    return typeof period === "string" && Number.parseFloat(period) <= 0 ? 0 : readPeriod("cacheFor", period);
  };
}

const notCacheable = (): InvalidArgumentError =>
  new InvalidArgumentError(
    "value",
    "could not be stored. If it is a response or a stream, read it inside the load and return its data.",
  );

function valueIn<T>(stored: Stored, codec: Codec | undefined): T {
  const kept = keptIn<T>(stored, codec);
  if (kept && "value" in kept) return kept.value;
  throw kept && "refusal" in kept ? kept.refusal : notCacheable();
}

/** A framework's `notFound()` or `redirect()` is an answer, which each waiter must throw for itself. */
const isAnswer = (thrown: unknown): boolean => Boolean(isControlFlow(thrown) || redirectIn(thrown));

/** For a caller that was given neither the claim nor a result. */
export function errorFor(key: string, answer: Exclude<Unclaimed, { status: "stored" }>): LockError {
  if (answer.status === "running") return answer.busy;
  return new LoadFailedError(
    `The load of ${describeName(key)} failed in another call, and so did a second try.`,
  );
}

export async function singleFlight<T>(
  client: Client,
  key: GuardKey,
  load: Work<T>,
  given: SingleFlightOptions<T>,
): Promise<T> {
  const own = ["cacheFor", "staleFor", "onUnavailable", "codec", "signal"] as const;
  const {
    cacheFor,
    staleFor,
    onUnavailable = "throw",
    codec = client.codec,
    ...options
  } = readOptions(given, [...own, ...GUARD_OPTIONS]);
  const name = readCacheKey(key);
  const [keepMsFor, staleMs] = [readCacheFor(cacheFor), readStaleFor(staleFor)];
  if (onUnavailable !== "throw" && onUnavailable !== "load")
    refuse("onUnavailable", '"throw" or "load"', onUnavailable);
  const request = {
    ...readClaimRequest(client, name, options),
    takesStale: staleMs > 0,
    failsFast: onUnavailable === "load",
    outlastsRun: options.wait === undefined,
  };
  if (request.outlastsRun) request.waitMs = request.spec.ttlMs + client.defaults.waitMs;
  readFunction("load", load);
  readCodec(codec);
  client.store.assertSingle("singleFlight");

  /** The loader gets the stored copy, so that a miss reads as a hit does. Waiters get it even if it is not cached. */
  function judge(loaded: T): Loaded<T> {
    const { refusal, ...stored } = toStored(loaded, codec);
    try {
      if (refusal) throw refusal;
      const value = valueIn<T>(stored, codec);
      return { answer: { value }, result: { ...stored, keepMs: keepMsFor(loaded), staleMs } };
    } catch (error) {
      discardOutput(loaded, error);
      return { answer: { error }, result: { ...(refusal ? storedRefusal(refusal) : stored), keepMs: 0 } };
    }
  }

  /** The stale value is read after the load has failed, since the key may have been invalidated during the load. */
  async function staleInPlaceOf(cause: unknown): Promise<Pick<Loaded<T>, "answer">> {
    if (staleMs === 0 || isAnswer(cause)) throw cause;
    const stale = await lastValueOf<T>({ ...client, codec }, name).catch(ignore);
    if (!stale) throw cause;
    const message = `The load of ${describeName(name)} failed, so its stale value was served.`;
    reportUncaught(client, name, new LoadFailedError(message, { cause }));
    return { answer: stale };
  }

  async function loadAndCache(claimed: Claimed): Promise<T> {
    const { answer } = await run(claimed.covered, {
      work: async () => judge(await load(claimed.lease)),
      isDone: isAnswer,
      keep: ({ result }) => result,
      finish({ result, failure }) {
        if (failure) return loadFailureOf(client, claimed.covered.active.hold);
        return result.status === "fulfilled" ? claimed.record(result.value) : undefined;
      },
      // A load that lost its claim is not stored. Its value is still fresh enough for the caller that started it.
      answersAfterLoss: true,
    }).catch(staleInPlaceOf);
    if ("error" in answer) throw answer.error;
    return answer.value;
  }

  /** Nothing is stored without Redis, so a value that could not be stored is no error here. */
  async function loadWithoutRedis(): Promise<T> {
    const loaded = await load(unprotectedLease(name, request.waitUntil));
    const kept = keptIn<T>(toStored(loaded, codec), codec);
    return kept && "value" in kept ? kept.value : loaded;
  }

  async function loadUnlessCached(): Promise<T> {
    const answer = await claim(client, request).catch((error) => {
      if (onUnavailable === "throw" || !mayGoWithout(error)) throw error;
    });
    if (!answer) return loadWithoutRedis();
    if (answer.status === "claimed") return loadAndCache(answer);
    if (answer.status !== "stored") throw errorFor(name, answer);
    return valueIn(answer, codec);
  }
  return keepAlive(loadUnlessCached(), request.waitUntil);
}
