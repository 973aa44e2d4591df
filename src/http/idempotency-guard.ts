import { readRemember } from "../guards/once.js";
import { GUARD_OPTIONS, type GuardOptions } from "../guards/options.js";
import type { Locks } from "../locks.js";
import { problem } from "../problem.js";
import { idFor, sha256 } from "../util/ids.js";
import { readFunction, readOptions } from "../util/input.js";
import { type Awaitable, isMissing, type PlatformArguments, responseGuard } from "./guarded-response.js";
import { replayOf, type StoredResponse } from "./stored-response.js";

export interface IdempotencyOptions<Rest extends unknown[] = PlatformArguments> extends GuardOptions {
  /** Who is calling, such as an authenticated user's id, so that nobody is given another's response. */
  scope(request: Request, ...rest: Rest): Awaitable<string | null | undefined>;
  /** How long retries are replayed, with a unit. Default `"1d"`. */
  remember?: string;
}

const SAFE_METHODS = ["GET", "HEAD", "OPTIONS", "TRACE"];
/** These say that the request was not carried out, and that the same one may succeed later. */
const WORTH_RETRYING = [401, 403, 408, 409, 429];

/** The IETF draft quotes the key, and Stripe's clients do not. */
function readKey(header: string | null): string | undefined {
  const key = /^"(.*)"$/.exec(header ?? "")?.[1]?.replace(/\\(.)/g, "$1") ?? header ?? "";
  return key.length <= 255 && !isMissing(key) ? key : undefined;
}

async function fingerprintOf(request: Request): Promise<string> {
  const { pathname, search } = new URL(request.url);
  return idFor(request.method, pathname, search, await sha256(await request.clone().arrayBuffer()));
}

const replay = (stored: StoredResponse): Response =>
  stored.body === undefined
    ? problem("gone", `This request was answered with ${stored.status}, but the response could not be kept.`)
    : replayOf(stored);

/**
 * Carries out a request once for each `Idempotency-Key`, and gives its retries the same response.
 *
 * @example
 * export const POST = idempotencyGuard(locks, { scope: (request) => userIdOf(request) }, createOrder);
 */
export function idempotencyGuard<Rest extends unknown[] = [], R extends Request = Request>(
  locks: Locks,
  options: IdempotencyOptions,
  handler: (request: R, ...rest: Rest) => Awaitable<Response>,
): (request: R, ...rest: Rest) => Promise<Response> {
  readOptions(options, ["scope", "remember", ...GUARD_OPTIONS]);
  const { scope, remember, ...guardOptions } = { ...options };
  readFunction("scope", scope);
  readFunction("handler", handler);
  const guard = responseGuard(locks, guardOptions, {
    guard: "idempotencyGuard",
    space: "request",
    keepMs: readRemember(remember),
    isRemembered: (status) => status >= 200 && status < 500 && !WORTH_RETRYING.includes(status),
    replay,
    retryAfterMs: () => 1000,
  });

  async function answer(request: R, rest: Rest): Promise<Response> {
    const key = readKey(request.headers.get("idempotency-key"));
    if (key === undefined) {
      return problem("invalid", "Send an Idempotency-Key of 1 to 255 characters.", {
        field: "idempotency-key",
      });
    }
    const fingerprint = await fingerprintOf(request);
    const caller = await scope(request, ...rest);
    if (typeof caller !== "string" || isMissing(caller)) {
      return problem("invalid", "The caller is unknown: `scope` gave no text.", { field: "scope" });
    }
    // Hashed, since a scope is often a credential, and names show in events and keys.
    const name = `idempotency:${await idFor(caller, key)}`;
    return guard.respond(name, fingerprint, () => handler(request, ...rest));
  }
  return async (request, ...rest) =>
    SAFE_METHODS.includes(request.method)
      ? handler(request, ...rest)
      : guard.keepAlive(answer(request, rest));
}
