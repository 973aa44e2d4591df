/** A guard, its callbacks and the handler may each need the body of one request. */
import { ignore } from "../util/time.js";
import { joined } from "./chunks.js";

export type Body = Uint8Array<ArrayBuffer>;

// Some releases of Node.js cancel a body when a clone of its owner is collected.
const clones = new WeakMap<Request, Request>();

/** Leaves the request readable. Gives nothing, and reads no further, once the body is past the limit. */
export async function readBody(request: Request, mostBytes: number): Promise<Body | undefined> {
  if (Number(request.headers.get("content-length")) > mostBytes) return undefined;
  const clone = request.clone() as Request;
  clones.set(request, clone);
  const reader = clone.body?.getReader();
  const chunks: Uint8Array[] = [];
  for (let size = 0; size <= mostBytes; ) {
    const chunk = (await reader?.read())?.value;
    if (!chunk) return joined(chunks);
    chunks.push(chunk);
    size += chunk.length;
  }
  // Only the copy is cancelled: some servers would close the connection before the refusal is sent.
  reader?.cancel().catch(ignore);
  return undefined;
}

/** The request itself, or, if a callback has read it, another of its class with what middleware had put on it. */
export function unread<R extends Request>(request: R, body: Body): R {
  if (!request.bodyUsed && !request.body?.locked) return request;
  const { url, method, headers, signal, cf } = request as R & { cf?: unknown };
  const SameClass = request.constructor as new (url: string, init: object) => R;
  const fresh = new SameClass(url, { method, headers, signal, cf, body });
  const added = Object.entries(request).filter(([name]) => !(name in fresh));
  return Object.assign(fresh, Object.fromEntries(added));
}
