import { ignore, within } from "./time.js";
import { MOST_VALUE_BYTES } from "./values.js";

/** As much as a guard can store, so that such a body is read to its end even if its client has left. */
export const MOST_READ_AHEAD_BYTES = MOST_VALUE_BYTES;

/** By shape, since servers such as Hono's on Node.js replace the global `Response`. */
export const isResponse = (value: unknown): value is Response =>
  ["status", "body", "bodyUsed", "clone"].every((member) => member in Object(value));

export function hasUnreadBody(value: unknown): value is Response & { body: ReadableStream } {
  if (!isResponse(value)) return false;
  const { body, bodyUsed } = value;
  return body instanceof ReadableStream && !bodyUsed && !body.locked;
}

// Some releases of Node.js cancel a response's body when a clone of it is collected.
const clones = new WeakMap<Response, Response>();

/** Half of a Worker's memory, so no larger body can be both held and copied. */
const MOST_HELD_BYTES = 64 * 1024 * 1024;

/** Unlike a program's own stream, a body that was fetched or made from data is a stream of bytes. */
export function isOfBytes(body: ReadableStream): boolean {
  try {
    body.getReader({ mode: "byob" }).releaseLock();
    return true;
  } catch {
    return false;
  }
}

/**
 * Gives nothing unless the whole body is there already, found by reading a copy before a timer can fire. Of a large
 * body it gives no chunks.
 */
export async function completeBodyOf(response: Response): Promise<{ chunks?: Uint8Array[] } | undefined> {
  const clone = response.clone();
  clones.set(response, clone);
  const body = clone.body as ReadableStream<Uint8Array>;
  let reader = body.getReader();

  /** A source that never waits would never let the timer fire, so there is a bound. */
  async function endsWithin(mostBytes: number, chunks?: Uint8Array[]): Promise<boolean> {
    for (let bytes = 0; ; ) {
      const { done, value } = await reader.read();
      if (done || bytes > mostBytes) return done;
      chunks?.push(value);
      bytes += value?.length || 1;
    }
  }

  async function drain(): ReturnType<typeof completeBodyOf> {
    const chunks: Uint8Array[] = [];
    if (await endsWithin(MOST_READ_AHEAD_BYTES, chunks)) return { chunks };
    reader.releaseLock();
    // Workers give out a body that they hold in memory 4 KiB at a time.
    const readsOn = !response.url && isOfBytes(body);
    reader = body.getReader();
    return readsOn && (await endsWithin(MOST_HELD_BYTES)) ? {} : undefined;
  }

  const complete = await within(drain().catch(ignore), 0, ignore);
  // Not awaited: a copy's cancellation settles only once the original has been read too.
  reader.cancel().catch(ignore);
  return complete;
}
