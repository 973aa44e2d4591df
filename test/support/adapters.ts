import * as middleware from "edgelock/hono";
import * as http from "edgelock/http";
import { Hono } from "hono";

const asServerError = (handle) => (request) =>
  handle(request).catch(() => new Response(null, { status: 500 }));

function honoApp(guard, route) {
  const app = new Hono().all("*", guard, route).onError(() => new Response(null, { status: 500 }));
  return async (request) => app.fetch(request);
}

/** Both forms of each guard, as a function from a request to a response. A throw is a 500. */
export const ADAPTERS = [
  {
    form: "edgelock/http",
    webhookGuard: (...args) => asServerError(http.webhookGuard(...args)),
    idempotencyGuard: (...args) => asServerError(http.idempotencyGuard(...args)),
  },
  {
    form: "edgelock/hono",
    webhookGuard: (locks, options, handler) =>
      honoApp(middleware.webhookGuard(locks, options), (c) => handler(c.req.raw, c.var)),
    idempotencyGuard: (locks, options, handler) =>
      honoApp(middleware.idempotencyGuard(locks, options), (c) => handler(c.req.raw)),
  },
];

export const isReplay = (response) => response.headers.get("idempotent-replayed") === "true";
