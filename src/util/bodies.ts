import { ignore, within } from "./time.js";

export const MOST_READ_AHEAD_BYTES = 1024 * 1024;

/** By shape, since servers such as Hono's on Node.js replace the global `Response`. */
export function hasUnreadBody(value: unknown): value is Response & { body: ReadableStream } {
  if (!["status", "body", "clone"].every((member) => member in Object(value))) return false;
  const { body, bodyUsed } = value as Response;
  return body instanceof ReadableStream && !bodyUsed && !body.locked;
}

// Some releases of Node.js cancel a response's body when a clone of it is collected.
const clones = new WeakMap<Response, Response>();

/** The body's chunks if they are all there already, found by reading a copy before a timer can fire. */
export async function completeBodyOf(response: Response): Promise<Uint8Array[] | undefined> {
  const clone = response.clone();
  clones.set(response, clone);
  const reader = (clone.body as ReadableStream<Uint8Array>).getReader();

  async function drain(): Promise<Uint8Array[] | undefined> {
    const chunks: Uint8Array[] = [];
    // A source that never waits would never let the timer fire.
    for (let bytes = 0; ; ) {
      const { done, value } = await reader.read();
      if (done) return chunks;
      if (bytes > MOST_READ_AHEAD_BYTES) return undefined;
      chunks.push(value);
      bytes += value?.length || 1;
    }
  }

  const chunks = await within(drain().catch(ignore), 0, ignore);
  // Not awaited: a copy's cancellation settles only once the original has been read too.
  reader.cancel().catch(ignore);
  return chunks;
}
