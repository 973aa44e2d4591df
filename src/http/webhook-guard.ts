import { InvalidArgumentError } from "../errors.js";
import { GUARD_OPTIONS, type GuardOptions } from "../guards/options.js";
import type { Lease } from "../lease/types.js";
import { clientOf, type Locks } from "../locks.js";
import { problem } from "../problem.js";
import { fitsBytes, readFunction, readOptions, readPeriod, readText } from "../util/input.js";
import { type Awaitable, isMissing, type PlatformArguments, responseGuard } from "./guarded-response.js";
import { replayOf } from "./stored-response.js";

type Falsy = false | null | undefined;

export interface WebhookOptions<Event, Rest extends unknown[] = PlatformArguments> extends GuardOptions {
  /** Keeps this endpoint's events apart from another's, such as `"stripe"`. */
  name: string;
  /** Checks the signature and returns the event. A throw or a falsy answer is 401. */
  verify(rawBody: string, request: Request, ...rest: Rest): Awaitable<Event | Falsy>;
  /** The event's id. Return a `Response` to answer a handshake that has none. */
  key(event: NoInfer<Event>, request: Request, ...rest: Rest): Awaitable<string | number | Response | Falsy>;
  /** How long redeliveries are replayed, with a unit. Default `"4d"`. */
  remember?: string;
}

export interface Delivery<Event> {
  event: Event;
  lease: Lease;
}

const MOST_ID_BYTES = 512;

/** A number past the safe range has been rounded, and could stand for several events. */
function readId(id: unknown): string | undefined {
  const text = Number.isSafeInteger(id) ? String(id) : id;
  return typeof text === "string" && !isMissing(text) && fitsBytes(text, MOST_ID_BYTES) ? text : undefined;
}

/**
 * Runs `handler` once for each event, however often it is delivered. A 2xx is remembered and replayed; anything
 * else lets the sender's retry run.
 *
 * @example
 * export const POST = webhookGuard(locks, { name: "stripe", verify, key: (event) => event.id }, handler);
 */
export function webhookGuard<Event, Rest extends unknown[] = [], R extends Request = Request>(
  locks: Locks,
  options: WebhookOptions<Event>,
  handler: (request: R, delivery: Delivery<Event>, ...rest: Rest) => Awaitable<Response>,
): (request: R, ...rest: Rest) => Promise<Response> {
  readOptions(options, ["name", "verify", "key", "remember", ...GUARD_OPTIONS]);
  const { name, verify, key, remember = "4d", ...guardOptions } = { ...options };
  const endpoint = readText("name", name, 1, 128).replace(/[%:]/g, encodeURIComponent);
  readFunction("verify", verify);
  readFunction("key", key);
  readFunction("handler", handler);
  const guard = responseGuard(locks, guardOptions, {
    guard: "webhookGuard",
    space: "webhook",
    keepMs: readPeriod("remember", remember),
    isRemembered: (status) => status >= 200 && status < 300,
    replay: replayOf,
    // By then a killed run's claim has ended, so the sender does not waste one of its few retries.
    retryAfterMs: (claimLeftMs) => claimLeftMs,
  });

  /** A secret that is not set looks just like a forgery. Only the message goes on: the error may hold the body. */
  function reportThrow(thrown: Error): void {
    const error = new InvalidArgumentError("verify", `threw: ${String(thrown?.message).slice(0, 200)}`);
    clientOf(locks).emit({ type: "error", name: endpoint, error });
  }

  async function answer(request: R, rest: Rest): Promise<Response> {
    // A signature covers a byte order mark too, which `text()` would drop.
    const rawBody = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await request.clone().arrayBuffer());
    const event = await (async () => verify(rawBody, request, ...rest))().catch(reportThrow);
    if (!event) return problem("unauthorized", "The signature could not be verified.");
    // A refusal that was returned instead of thrown must not pass for an event.
    if (event instanceof Response) return event;

    const given = await key(event, request, ...rest);
    if (given instanceof Response) return given;
    const id = readId(given);
    if (id === undefined) {
      return problem(
        "invalid",
        `The event needs an id: text of up to ${MOST_ID_BYTES} bytes, or a safe integer.`,
      );
    }
    return guard.respond(`${endpoint}:${id}`, "", (lease) => handler(request, { event, lease }, ...rest));
  }
  return (request, ...rest) => guard.keepAlive(answer(request, rest));
}
