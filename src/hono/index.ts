/** The guards of `edgelock/http` as Hono middleware. Their callbacks get Hono's context as a last argument. */
import type { Context, Env, MiddlewareHandler, Next } from "hono";
import { cloneRawRequest } from "hono/request";
import { InvalidArgumentError } from "../errors.js";
import * as http from "../http/index.js";
import type { Locks } from "../locks.js";

type Guarded = (request: Request, c: Context, next: Next) => Promise<Response>;

/** Hono has by then turned a throw into a response, which a guard would take for the handler's answer. */
class NoAnswer extends Error {}

/** Gives the route's response without the headers of earlier middleware, which sets them afresh on a replay. */
async function runRoute(c: Context, next: Next): Promise<Response> {
  const inherited = [...c.newResponse(null).headers].filter(([name]) => name !== "content-type");
  await next();
  if (c.error || !c.finalized) throw new NoAnswer();
  const own = new Response(c.res.body, c.res);
  for (const [name, value] of inherited) if (own.headers.get(name) === value) own.headers.delete(name);
  return own;
}

/** Hono keeps a body that earlier middleware has read, but of a form only the fields. */
async function unreadRequest({ req }: Context): Promise<Request> {
  if (!req.raw.bodyUsed) return req.raw;
  if (Object.keys(req.bodyCache)[0] !== "formData") return cloneRawRequest(req);
  throw new InvalidArgumentError(
    "request",
    "has lost its bytes to `formData()`. Put the guard before that middleware.",
  );
}

const asMiddleware =
  (guarded: Guarded): MiddlewareHandler =>
  async (c, next) => {
    try {
      const response = await guarded(await unreadRequest(c), c, next);
      c.res = c.finalized ? response : c.newResponse(response.body, response);
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
    }
  };

/**
 * Runs the route once for each event. It finds the event in `c.var.event`, and the lease in `c.var.lease`.
 *
 * @example
 * app.post("/stripe", webhookGuard(locks, { name: "stripe", verify, key: (event) => event.id }), handler);
 */
export function webhookGuard<Event, E extends Env = Env>(
  locks: Locks,
  options: http.WebhookOptions<Event, [c: Context<E>]>,
): MiddlewareHandler<{ Variables: http.Delivery<Event> }> {
  return asMiddleware(
    http.webhookGuard<Event, [Context, Next]>(locks, options, (_, { event, lease }, c, next) => {
      c.set("event", event);
      c.set("lease", lease);
      return runRoute(c, next);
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
    http.idempotencyGuard<[Context, Next]>(locks, options, (_, c, next) => runRoute(c, next)),
  );
}
