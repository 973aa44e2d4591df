/** The values whose work goes on after the callback has returned them. */
import { completeBodyOf, hasUnreadBody, MOST_READ_AHEAD_BYTES } from "../util/bodies.js";
import type { CoveredWork } from "./covered-work.js";
import { type Enter, Output } from "./output.js";

/** A chunk that is neither bytes nor text has no known size, so it fills the buffer by itself. */
function sizeOf(chunk: unknown): number {
  if (typeof chunk === "string") return chunk.length || 1;
  return ArrayBuffer.isView(chunk) ? chunk.byteLength || 1 : MOST_READ_AHEAD_BYTES;
}

/** It reads ahead, so that a short body frees the lock even if nobody reads it. */
function coveredStream(source: ReadableStream, covered: CoveredWork, enter: Enter): ReadableStream {
  const reader = source.getReader();
  const output = new Output(covered, enter, (reason) => reader.cancel(reason));
  // An error would make the buffer drop its chunks, so the buffer closes instead and the error follows them.
  let failure: { error: unknown } | undefined;
  const buffer = new ReadableStream(
    {
      async pull(controller) {
        const chunk = await output
          .next(() => reader.read())
          .catch((error) => {
            failure = { error };
          });
        if (chunk && !chunk.done) controller.enqueue(chunk.value);
        else controller.close();
      },
    },
    { highWaterMark: MOST_READ_AHEAD_BYTES, size: sizeOf },
  ).getReader();

  return new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await buffer.read();
        if (!done) controller.enqueue(value);
        else if (failure) controller.error(failure.error);
        else controller.close();
      },
      cancel: (reason) => output.cancel(() => reader.cancel(reason)),
    },
    { highWaterMark: 0 },
  );
}

async function coveredResponse(
  response: Response & { body: ReadableStream },
  covered: CoveredWork,
  enter: Enter,
): Promise<Response> {
  const { url, redirected } = response;
  // The release aborts `lease.signal`, and so discards the body of a response that was fetched with it.
  if (await completeBodyOf(response)) return url ? response.clone() : response;
  const streamed = new Response(coveredStream(response.body, covered, enter), response);
  return Object.defineProperties(streamed, { url: { value: url }, redirected: { value: redirected } });
}

/** Not itself a generator function, whose `finally` would not run for a caller that leaves before its first step. */
function coveredGenerator(source: AsyncGenerator, covered: CoveredWork, enter: Enter): AsyncGenerator {
  const output = new Output(covered, enter, () => source.return(undefined));
  const generator: AsyncGenerator = {
    next: (value) => output.next(() => source.next(value)),
    throw: (error) => output.next(() => source.throw(error)),
    return(value) {
      output.abort();
      return output.next(() => source.return(value));
    },
    [Symbol.asyncIterator]: () => generator,
    [Symbol.asyncDispose]: async () => void (await generator.return(undefined)),
  };
  return generator;
}

const isAsyncGenerator = (value: unknown): value is AsyncGenerator =>
  [Symbol.asyncIterator, "next", "return", "throw"].every(
    (method) => typeof Object(value)[method] === "function",
  );

/** Gives back the value, or one like it that keeps the lease for as long as it is being produced. */
export async function coverOutput(value: unknown, covered: CoveredWork, enter: Enter): Promise<unknown> {
  if (covered.active.signal.aborted) return value;
  if (value instanceof ReadableStream) return value.locked ? value : coveredStream(value, covered, enter);
  if (isAsyncGenerator(value)) return coveredGenerator(value, covered, enter);
  return hasUnreadBody(value) ? coveredResponse(value, covered, enter) : value;
}
