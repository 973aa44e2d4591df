import { InvalidArgumentError } from "../core/errors.js";
import { isOnWorkers } from "../core/platform.js";
import { hasUnreadBody, isResponse } from "../util/bodies.js";
import { sharedKey } from "../util/copies.js";

/** What `nodeHandler` tells a guard. It is kept under `EXCHANGE` on both the `Request` and `res`. */
export interface NodeExchange {
  /** Calls a handler, and gives a copy of its answer as a `Response` if it answers through `res`. */
  call(handler: Handler, args: unknown[]): Promise<unknown>;
  /** Throws if the request's body is not the bytes that were sent. */
  assertExactBody(): void;
}

export const EXCHANGE = sharedKey("node-exchange");

export const exchangeIn = (args: unknown[]): NodeExchange | undefined =>
  args.map((each) => Object(each)[EXCHANGE]).find(Boolean);

export type Handler = (...args: never[]) => unknown;

/** A handler that is given Node's `req` and `res` may answer through `res`, and then return that or nothing. */
export type HandlerResult<Rest> =
  Response | (Rest extends [unknown, { writeHead: unknown }] ? Written : never);

// biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` gives `void`.
type Written = { writeHead: unknown } | void;

export const callHandler = async (handler: Handler, ...args: unknown[]): Promise<Response> =>
  (await (exchangeIn(args)?.call(handler, args) ?? handler(...(args as never[])))) as Response;

const DECODED_BY_FETCH = /^((x-)?gzip|deflate|br)(, *((x-)?gzip|deflate|br))*$/i;

/** `fetch` decodes a body, but keeps the headers of the encoded one. Only Workers encode it again. */
function withTrueHeaders(response: Response): Response {
  const isDecoded = response.url && DECODED_BY_FETCH.test(response.headers.get("content-encoding") ?? "");
  if (!isDecoded || isOnWorkers() || !hasUnreadBody(response)) return response;
  const relabelled = new Response(response.body, response);
  for (const name of ["content-encoding", "content-length"]) relabelled.headers.delete(name);
  return relabelled;
}

export function readResponse(result: unknown): Response {
  if (isResponse(result)) return withTrueHeaders(result);
  const given = result == null ? "nothing" : `a value of type ${typeof result}`;
  throw new InvalidArgumentError(
    "handler",
    `must return a Response, but gave ${given}, so this run is not remembered. Return Response.json(value), or ` +
      "new Response(null, { status: 204 }).",
  );
}
