/** The guards of `edgelock/http` as Hono middleware. Their callbacks get Hono's context as a last argument. */
import type { Context, Env, MiddlewareHandler, Next } from "hono";
import { cloneRawRequest } from "hono/request";
import { InvalidArgumentError } from "../core/errors.js";
import { redirectIn } from "../core/redirects.js";
import { readResponse } from "../http/handler-result.js";
import * as http from "../http/index.js";
import type { Locks } from "../locks/create-locks.js";

type Guarded = (request: Request, c: Context, next: Next) => Promise<Response>;

/** Gives the route's response without the headers of earlier middleware, which sets them afresh on a replay. */
async function runRoute(request: Request, c: Context, next: Next): Promise<Response> {
  c.req.raw = request;
  const inherited = [...c.newResponse(null).headers].filter(([name]) => name !== "content-type");
  await next();
  // Hono has by now turned a throw into a response, which counts as the route's answer only for a thrown redirect.
  if (c.error && redirectIn(c.error)?.status !== c.res.status) throw c.error;
  const given = c.finalized ? c.res : undefined;
  // Hono merges its error page with what the route gave, and fails if the route's result has no headers.
  if (given && !given.headers?.entries) c.res = undefined;
  const response = readResponse(given);
  const own = new Response(response.body, response);
  for (const [name, value] of inherited) if (own.headers.get(name) === value) own.headers.delete(name);
  return own;
}

/** Hono keeps a body that earlier middleware has read, but of a form only the fields. */
async function unreadRequest({ req }: Context): Promise<Request> {
  const [keptAs] = Object.keys(req.bodyCache);
  // The guard itself refuses a body that was read and not kept.
  if (!req.raw.bodyUsed || !keptAs) return req.raw;
  if (keptAs !== "formData") return cloneRawRequest(req);
  throw new InvalidArgumentError(
    "request",
    "has lost its bytes to `formData()`. Put the guard before that middleware.",
  );
}

/** Not `c.newResponse(body, response)`, which would lose a replay's `encodeBody` on Workers. */
function withInheritedHeaders(c: Context, response: Response): Response {
  const merged = new Response(response.body, response);
  for (const [name, value] of c.newResponse(null).headers) {
    if (name === "set-cookie" || !response.headers.has(name)) merged.headers.append(name, value);
  }
  return merged;
}

const asMiddleware =
  (guarded: Guarded): MiddlewareHandler =>
  async (c, next) => {
    try {
      const response = await guarded(await unreadRequest(c), c, next);
      c.res = c.finalized ? response : withInheritedHeaders(c, response);
    } catch (error) {
      if (!c.error || error !== c.error) throw error;
    }
  };

/**
 * Runs the route once for each event. The route finds the event in `c.var.event`, and the lease in `c.var.lease`.
 *
 * @example
 * app.post("/stripe", webhookGuard(locks, { name: "stripe", verify, key: (event) => event.id }), handler);
 */
export function webhookGuard<Event = true, E extends Env = Env>(
  locks: Locks,
  options: http.WebhookOptions<Event, [c: Context<E>]>,
): MiddlewareHandler<{ Variables: http.Delivery<Event> }> {
  return asMiddleware(
    http.webhookGuard<Event, [Context, Next]>(locks, options, (request, { event, lease }, c, next) => {
      c.set("event", event);
      c.set("lease", lease);
      return runRoute(request, c, next);
    }),
  );
}

/**
 * Runs the route once for each `Idempotency-Key`. Put it after authentication.
 *
 * @example
 * app.post("/orders", idempotencyGuard(locks, { scope: (_, c) => c.get("userId") }), createOrder);
 */
// biome-ignore lint/suspicious/noExplicitAny: as in Hono's own middleware, so that `c` fits any app.
export function idempotencyGuard<E extends Env = any>(
  locks: Locks,
  options: http.IdempotencyOptions<[c: Context<E>]>,
): MiddlewareHandler<E> {
  return asMiddleware(
    http.idempotencyGuard<[Context, Next]>(locks, options, (request, c, next) => runRoute(request, c, next)),
  );
}
