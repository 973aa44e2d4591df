/** What is written to `res` goes out as usual, and is also copied into a `Response` for a guard to record. */
import type { ServerResponse } from "node:http";
import { deferred } from "../util/time.js";

const WITHOUT_BODY = [204, 205, 304];

/** `writeHead` takes its headers as an object, as pairs, or as names and values in turn. */
function fieldsIn(given: unknown): [name: string, values: unknown][] {
  if (!Array.isArray(given)) return Object.entries(Object(given) === given ? Object(given) : {});
  if (Array.isArray(given[0])) return given;
  return given.flatMap((name, at) => (at % 2 ? [] : [[name, given[at + 1]]]));
}

const headersFrom = (given: unknown): Headers =>
  new Headers(
    fieldsIn(given).flatMap(([name, values]) =>
      [values].flat().map((value): [string, string] => [name, String(value)]),
    ),
  );

export interface ResponseCopy {
  /** Resolves at the first `write`. */
  streaming: Promise<void>;
  /** Resolves at the first `write` or `end`, or when a pipe is cut before either. */
  begun: Promise<void>;
  /** Present once `end` has been called, and settles when that call has been passed on. */
  sent?: Promise<unknown>;
  response(): Response;
  /** Copies no more. A body that has not ended fails with `reason`. */
  stop(reason?: unknown): void;
}

/** The response's `end` is passed on only after `holdEnd`. */
export function copyResponse(res: ServerResponse, holdEnd: () => Promise<unknown>): ResponseCopy {
  const { writeHead, write, end } = res;
  const earlier = headersFrom(res.getHeaders());
  const [streaming, begun] = [deferred<void>(), deferred<void>()];
  let headers = new Headers();
  let isCopying = true;
  let open: ReadableStreamDefaultController | undefined;
  const body = new ReadableStream({
    start(controller) {
      open = controller;
    },
    cancel() {
      open = undefined;
    },
  });

  function keep([chunk, encoding]: unknown[]): void {
    const bytes =
      chunk && typeof chunk !== "function" && Buffer.from(chunk as string, encoding as BufferEncoding);
    if (!res.headersSent) res.writeHead(res.statusCode);
    if (bytes) open?.enqueue(bytes);
    begun.resolve();
  }

  res.once("unpipe", () => begun.resolve());
  Object.assign(res, {
    writeHead(...given: unknown[]) {
      // Earlier middleware sets its headers afresh for a replay, and may yet add its `Content-Encoding` to these.
      if (isCopying && !res.headersSent) {
        const own = [...headersFrom(res.getHeaders())].filter(([name, value]) => earlier.get(name) !== value);
        headers = headersFrom(given.at(-1));
        for (const [name, value] of own) if (!headers.has(name)) headers.set(name, value);
      }
      return Reflect.apply(writeHead, res, given);
    },
    write(...given: unknown[]) {
      if (isCopying) keep(given);
      streaming.resolve();
      return Reflect.apply(write, res, given);
    },
    end(...given: unknown[]) {
      // A second `end` must not overtake one that is held.
      if (!isCopying && !copy.sent) return Reflect.apply(end, res, given);
      keep(given);
      open?.close();
      open = undefined;
      copy.sent = (copy.sent ?? holdEnd())
        .then(() => Reflect.apply(end, res, given))
        .catch(res.destroy.bind(res));
      return res;
    },
  });

  const copy: ResponseCopy = {
    streaming: streaming.promise,
    begun: begun.promise,
    response: () =>
      new Response(WITHOUT_BODY.includes(res.statusCode) ? null : body, { status: res.statusCode, headers }),
    stop(reason) {
      isCopying = false;
      open?.error(reason);
    },
  };
  return copy;
}
