import { type GuardKey, readGuardName, webhookName } from "../guards/keys.js";
import { readWebhookId, WEBHOOK_REMEMBER } from "../guards/webhook-ids.js";
import type { Lease } from "../lease/types.js";
import type { Locks } from "../locks/create-locks.js";
import { readFunction, readOptions, readPeriod } from "../util/input.js";
import {
  type Awaitable,
  HTTP_GUARD_OPTIONS,
  type HttpGuardOptions,
  type PlatformArguments,
  responseGuard,
} from "./guarded-response.js";
import { checkedRequest } from "./handler-input.js";
import { callHandler, exchangeIn, type HandlerResult } from "./handler-result.js";
import { type Body, unread } from "./request-body.js";
import { statusReplayOf } from "./stored-response.js";
import { type Falsy, type Verification, verified } from "./verification.js";

export interface WebhookOptions<Event, Rest extends unknown[] = PlatformArguments> extends HttpGuardOptions {
  /** Keeps this endpoint's events apart from another's, such as `"stripe"`. */
  name: string;
  /**
   * Checks the signature. Return `{ event }` or `true` for a good delivery, and throw or return `false` for 401.
   * A `Response` is sent as it is. Any other result, a bare event included, is answered with 500.
   *
   * @example
   * verify: (body, request) => isSigned(body, request) && { event: JSON.parse(body) as Order }
   */
  verify(rawBody: string, request: Request, ...rest: Rest): Awaitable<Verification<Event>>;
  /** The event's id. Return a `Response` to answer a handshake that has none. */
  key(
    event: NoInfer<Event>,
    request: Request,
    ...rest: Rest
  ): Awaitable<GuardKey | number | bigint | Response | Falsy>;
  /** How long redeliveries are replayed, with a unit. Default `"4d"`. */
  remember?: string | undefined;
}

export interface Delivery<Event> {
  event: Event;
  lease: Lease;
}

/**
 * Runs `handler` once for each event, however often it is delivered. A 2xx is remembered and replayed; anything
 * else lets the sender's retry run.
 *
 * @example
 * export const POST = webhookGuard(locks, { name: "stripe", verify, key: (event) => event.id }, handler);
 */
export function webhookGuard<Event = true, Rest extends unknown[] = [], R extends Request = Request>(
  locks: Locks,
  options: WebhookOptions<Event>,
  handler: (request: R, delivery: Delivery<Event>, ...rest: Rest) => Awaitable<HandlerResult<NoInfer<Rest>>>,
): (request: R, ...rest: Rest) => Promise<Response> {
  readOptions(options, ["name", "verify", "key", "remember", ...HTTP_GUARD_OPTIONS]);
  const { name, verify, key, remember = WEBHOOK_REMEMBER, ...guardOptions } = { ...options };
  const endpoint = readGuardName(name);
  readFunction("verify", verify);
  readFunction("key", key);
  readFunction("handler", handler);
  const guard = responseGuard(locks, guardOptions, {
    guard: "webhookGuard",
    name: endpoint,
    space: "webhook",
    keepMs: readPeriod("remember", remember),
    isRemembered: (status) => status >= 200 && status < 300,
    isStatusFinal: false,
    withoutBody: statusReplayOf,
    // A sender has few retries, so it is told to wait until even a killed run's claim has ended.
    retryAfterMs: (claimLeftMs) => claimLeftMs,
  });

  async function answer(received: R, body: Body, rest: Rest): Promise<Response> {
    exchangeIn([received, ...rest])?.assertExactBody();
    // A signature covers a byte order mark too, which `text()` would drop.
    const rawBody = new TextDecoder("utf-8", { ignoreBOM: true }).decode(body);
    const accepted = await verified<Event>(() => verify(rawBody, received, ...rest), guard.report);
    if (accepted instanceof Response) return accepted;
    const { event } = accepted;

    const request = unread(received, body);
    const given = await key(event, request, ...rest);
    const id = given instanceof Response ? given : guard.readOrReport(() => readWebhookId(given));
    if (id instanceof Response) return id;
    return guard.respond(webhookName(endpoint, id), (lease) =>
      callHandler(handler, unread(request, body), { event, lease }, ...rest),
    );
  }
  return async (request, ...rest) =>
    guard.withBody(checkedRequest(request), (body) => answer(request, body, rest));
}
