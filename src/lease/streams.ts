/** The values whose work goes on after the callback has returned them. */
import { LeaseLostError } from "../core/errors.js";
import { completeBodyOf, hasUnreadBody } from "../util/bodies.js";
import { sharedByCopies } from "../util/copies.js";
import { ignore, unlessAborted } from "../util/time.js";
import { coveredStream } from "./covered-stream.js";
import type { CoveredWork } from "./covered-work.js";
import { outcomeOf } from "./ending.js";
import { Output } from "./output.js";

export interface Ran<T> {
  status: "ran";
  value: T;
}

const ownResults = sharedByCopies("results", new WeakSet<object>());

/** The answer of a call that ran its work. An enclosing call that returns this answer looks inside it for output. */
export function ran<T>(value: T): Ran<T> {
  const result = { status: "ran", value } as const;
  ownResults.add(result);
  return result;
}

/** Our own results in a value: the value itself, or the items of a list such as `onceEach` gives. */
const resultsIn = (value: unknown): Ran<unknown>[] =>
  (Array.isArray(value) ? value : [value]).filter((each) => ownResults.has(each));

const isPrimitive = (value: unknown): boolean => Object(value) !== value;

const isAsyncGenerator = (value: unknown): value is AsyncGenerator =>
  [Symbol.asyncIterator, "next", "return", "throw"].every(
    (method) => typeof Object(value)[method] === "function",
  );

const isUnreadStream = (value: unknown): value is ReadableStream =>
  value instanceof ReadableStream && !value.locked;

/** The streams, bodies and generators in a value that nobody has begun to read. */
export function outputsIn(value: unknown): (ReadableStream | AsyncGenerator)[] {
  if (isUnreadStream(value) || isAsyncGenerator(value)) return [value];
  return hasUnreadBody(value) ? [value.body] : resultsIn(value).flatMap((result) => outputsIn(result.value));
}

/** Whether anything in a value is still to be produced. */
export async function hasOutput(value: unknown): Promise<boolean> {
  if (isPrimitive(value)) return false;
  if (hasUnreadBody(value)) return !(await completeBodyOf(value));
  for (const result of resultsIn(value)) if (await hasOutput(result.value)) return true;
  return isUnreadStream(value) || isAsyncGenerator(value);
}

/** For a call that refuses its callback's output, which may be keeping another call's lease. */
export function discardOutput(value: unknown, reason: unknown): void {
  for (const output of outputsIn(value)) {
    (output instanceof ReadableStream ? output.cancel(reason) : output.return(undefined)).catch(ignore);
  }
}

async function coveredResponse(
  response: Response & { body: ReadableStream },
  covered: CoveredWork,
): Promise<Response> {
  const { url, redirected } = response;
  // The release aborts `lease.signal`, and so discards the body of a response that was fetched with it.
  if (await completeBodyOf(response)) return url ? response.clone() : response;
  const streamed = new Response(coveredStream(response.body, covered), response);
  return Object.defineProperties(streamed, { url: { value: url }, redirected: { value: redirected } });
}

/** Not itself a generator function, whose `finally` would not run for a caller that leaves before its first step. */
function coveredGenerator(source: AsyncGenerator, covered: CoveredWork): AsyncGenerator {
  const lost = new AbortController();
  const output = new Output(covered, (error) => {
    lost.abort(error);
    // A generator that was written by hand may throw at once.
    (async () => source.return(undefined))().catch(ignore);
    output.close({ error });
  });

  let stepsUnderWay = 0;

  /** The last step settles only once the lock is released, so that its consumer can take the lock at once. */
  async function take(step: () => Promise<IteratorResult<unknown>>): Promise<IteratorResult<unknown>> {
    lost.signal.throwIfAborted();
    stepsUnderWay++;
    output.setBusy(true);
    const stepping = covered.enter(async () => step());
    const [result] = await Promise.allSettled([unlessAborted(stepping, lost.signal)]);
    if (result.status === "rejected") return outcomeOf(result, await output.close({ error: result.reason }));
    if (result.value.done) return outcomeOf(result, await output.close());
    output.setBusy(--stepsUnderWay > 0);
    return result.value;
  }

  const generator: AsyncGenerator = {
    next: (value) => take(() => source.next(value)),
    throw: (error) => take(() => source.throw(error)),
    return(value) {
      // Unlike a stream's request, a generator's work is not done until it has run to its end.
      if (!output.isClosing) {
        covered.fail({ error: new LeaseLostError("released") });
        covered.cancel();
      }
      return take(() => source.return(value));
    },
    [Symbol.asyncIterator]: () => generator,
    [Symbol.asyncDispose]: async () => void (await generator.return(undefined)),
  };
  return generator;
}

/** Gives back the value, or one like it that keeps the lease for as long as it is being produced. */
export async function coverOutput(value: unknown, covered: CoveredWork): Promise<unknown> {
  if (isPrimitive(value) || covered.active.isEndedByHolder) return value;
  if (isUnreadStream(value)) return coveredStream(value, covered);
  if (isAsyncGenerator(value)) return coveredGenerator(value, covered);
  if (hasUnreadBody(value)) return coveredResponse(value, covered);
  for (const result of resultsIn(value)) result.value = await coverOutput(result.value, covered);
  return value;
}
