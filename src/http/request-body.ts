/** A guard, its callbacks and the handler may each need the body of one request. */
import { toUint8Array } from "uint8array-extras";
import { InvalidArgumentError } from "../core/errors.js";
import { isOnWorkers } from "../core/platform.js";
import { ignore } from "../util/time.js";

export type Body = Uint8Array<ArrayBuffer>;

// Some releases of Node.js cancel a body when a clone of its owner is collected.
const clones = new WeakMap<Request, Request>();

const READ_BYTES = 64 * 1024;
/** A `Content-Length` may be false, so at most this much memory is set aside before the bytes arrive. */
const MOST_FIRST_ROOM = 1024 * 1024;

interface Reader {
  /** A chunk is good only until the next read. */
  read(): Promise<{ value?: Uint8Array | undefined }>;
  cancel(): Promise<void>;
}

interface WorkersReader extends Reader {
  readAtLeast(size: number, into: Uint8Array): ReturnType<Reader["read"]>;
}

/** Workers give out a body 4 KiB at a time unless they are asked for more, and each read costs CPU and memory. */
function readerOf(body: ReadableStream<Uint8Array>, size: number): Reader {
  if (!isOnWorkers()) return body.getReader();
  try {
    const reader = body.getReader({ mode: "byob" }) as unknown as WorkersReader;
    let buffer: ArrayBufferLike = new ArrayBuffer(size);
    return {
      async read() {
        const { value } = await reader.readAtLeast(size, new Uint8Array(buffer));
        if (!value?.length) return {};
        buffer = value.buffer;
        return { value };
      },
      cancel: () => reader.cancel(),
    };
  } catch {
    // A program's own stream may not be one of bytes.
    return body.getReader();
  }
}

const isRead = (request: Request): boolean => request.bodyUsed || Boolean(request.body?.locked);

/** Leaves the request readable. Gives nothing, and reads no further, once the body is past the limit. */
export async function readBody(request: Request, mostBytes: number): Promise<Body | undefined> {
  if (isRead(request)) {
    throw new InvalidArgumentError(
      "request",
      "has a body that was already read. Put the guard before whatever reads it, or let that read `request.clone()`.",
    );
  }
  const declared = Math.max(0, Number.parseInt(request.headers.get("content-length") ?? "", 10) || 0);
  if (declared > mostBytes) return undefined;
  const clone = request.clone() as Request;
  clones.set(request, clone);
  const reader = clone.body && readerOf(clone.body, Math.min(READ_BYTES, mostBytes + 1));
  let room = new Uint8Array(Math.min(declared, MOST_FIRST_ROOM));
  for (let size = 0; ; ) {
    const value = (await reader?.read())?.value;
    if (!value) return room.subarray(0, size);
    const chunk = toUint8Array(value);
    const needed = size + chunk.length;
    if (needed > mostBytes) break;
    if (needed > room.length) {
      const read = room.subarray(0, size);
      room = new Uint8Array(needed <= declared ? declared : Math.min(Math.max(needed, 2 * size), mostBytes));
      room.set(read);
    }
    room.set(chunk, size);
    size = needed;
  }
  // Only the copy is cancelled: some servers would close the connection before the refusal is sent.
  reader?.cancel().catch(ignore);
  return undefined;
}

/** Gives a request whose body can be read. If a callback has used this one up, a copy keeps its class and properties. */
export function unread<R extends Request>(request: R, body: Body): R {
  if (!isRead(request)) return request;
  const { url, method, headers, signal, cf } = request as R & { cf?: unknown };
  const SameClass = request.constructor as new (url: string, init: object) => R;
  const fresh = new SameClass(url, { method, headers, signal, cf, body });
  const added = Object.entries(request).filter(([name]) => !(name in fresh));
  return Object.assign(fresh, Object.fromEntries(added));
}
