import { problemFor } from "../core/error-answers.js";
import { InvalidArgumentError } from "../core/errors.js";
import { problem } from "../core/problem.js";
import { type GuardKey, readGuardName, readKey, readScope, requestName } from "../guards/keys.js";
import { readRemember } from "../guards/options.js";
import type { Locks } from "../locks/create-locks.js";
import { readFunction, readOptions, refuse } from "../util/input.js";
import { fingerprintsOf } from "./fingerprint.js";
import {
  type Awaitable,
  HTTP_GUARD_OPTIONS,
  type HttpGuardOptions,
  type PlatformArguments,
  responseGuard,
} from "./guarded-response.js";
import { checkedRequest } from "./handler-input.js";
import { callHandler, type HandlerResult } from "./handler-result.js";
import { type Body, unread } from "./request-body.js";

export interface IdempotencyOptions<Rest extends unknown[] = PlatformArguments> extends HttpGuardOptions {
  /** Who is calling, such as an authenticated user's id, so that nobody is given another's response. */
  scope(request: Request, ...rest: Rest): Awaitable<GuardKey | number | bigint | null | undefined>;
  /** Which service this is, such as `"billing"`. A named service has keys of its own, and the request's host does not count. */
  name?: string | undefined;
  /** The header that carries the key, such as `"X-Idempotency-Key"`. Default `"Idempotency-Key"`. */
  header?: string | undefined;
  /** How long retries are replayed, with a unit. Default `"1d"`. */
  remember?: string | undefined;
  /** With `false`, a request without the key's header goes to the handler unguarded. Default `true`. */
  required?: boolean | undefined;
  /** Whether retries get a response of this status. By default all below 500 but 401, 403, 408, 409 and 429. */
  isRemembered?: ((status: number) => boolean) | undefined;
}

const OPTIONS = [
  "scope",
  "name",
  "header",
  "remember",
  "required",
  "isRemembered",
  ...HTTP_GUARD_OPTIONS,
] as const;
const SAFE_METHODS = ["GET", "HEAD", "OPTIONS", "TRACE"];
/** These statuses say that the request was not carried out, and that the same one may succeed later. */
const WORTH_RETRYING = [401, 403, 408, 409, 429];

const isFinal = (status: number): boolean => status < 500 && !WORTH_RETRYING.includes(status);

function readHeaderName(header: unknown = "idempotency-key"): string {
  const name = typeof header === "string" ? header.trim().toLowerCase() : "";
  if (/^[\w!#$%&'*+.^`|~-]{1,255}$/.test(name)) return name;
  return refuse("header", 'the name of a header, such as "X-Idempotency-Key"', header);
}

/** The IETF draft quotes the key, and Stripe's clients do not. */
function readKeyHeader(name: string, header: string | null): string {
  const key = /^"(.*)"$/.exec(header ?? "")?.[1]?.replace(/\\(.)/g, "$1") ?? header ?? "";
  if (key.trim() && key.length <= 255) return readKey(key, name);
  throw new InvalidArgumentError(name, "must be sent as a header of 1 to 255 characters.");
}

/** A bad header is the client's doing, so the program is not told. */
function keyIn(name: string, header: string | null): string | Response {
  try {
    return readKeyHeader(name, header);
  } catch (error) {
    return problemFor(error);
  }
}

/**
 * Carries out a request once for each `Idempotency-Key`, and gives its retries the same response.
 *
 * @example
 * export const POST = idempotencyGuard(locks, { scope: (request) => userIdOf(request) }, createOrder);
 */
export function idempotencyGuard<Rest extends unknown[] = [], R extends Request = Request>(
  locks: Locks,
  options: IdempotencyOptions,
  handler: (request: R, ...rest: Rest) => Awaitable<HandlerResult<NoInfer<Rest>>>,
): (request: R, ...rest: Rest) => Promise<Response> {
  readOptions(options, OPTIONS);
  const {
    scope,
    name,
    header,
    remember,
    required = true,
    isRemembered = isFinal,
    ...guardOptions
  } = { ...options };
  const service = name === undefined ? undefined : readGuardName(name);
  const headerName = readHeaderName(header);
  readFunction("scope", scope);
  if (typeof required !== "boolean") refuse("required", "true or false", required);
  readFunction("isRemembered", isRemembered);
  readFunction("handler", handler);
  const guard = responseGuard(locks, guardOptions, {
    guard: "idempotencyGuard",
    name: service ?? "idempotency",
    space: "request",
    keepMs: readRemember(remember),
    // No `Response` can be made to replay a status below 200.
    isRemembered: (status) => status >= 200 && isRemembered(status),
    // The client may have acted on the status that it was given.
    isStatusFinal: true,
    withoutBody: ({ status }) =>
      problem("gone", `This request was answered with ${status}, but the response could not be kept.`),
    retryAfterMs: () => 1000,
  });

  async function answer(request: R, key: string, body: Body, rest: Rest): Promise<Response> {
    const given = await scope(request, ...rest);
    const caller = guard.readOrReport(() => readScope(given));
    if (caller instanceof Response) return caller;
    return guard.respond(
      await requestName(service, caller, key),
      () => callHandler(handler, unread(request, body), ...rest),
      await fingerprintsOf(request, body, service === undefined),
    );
  }

  return async (request, ...rest) => {
    const sent = checkedRequest(request).headers.get(headerName);
    const isUnguarded = SAFE_METHODS.includes(request.method) || (sent === null && !required);
    if (isUnguarded) return callHandler(handler, request, ...rest);
    const key = keyIn(headerName, sent);
    return key instanceof Response
      ? key
      : guard.withBody(request, (body) => answer(request, key, body, rest));
  };
}
