import * as middleware from "edgelock/hono";
import * as http from "edgelock/http";
import { Hono } from "hono";

const asServerError = (handle) => (request) =>
  handle(request).catch(() => new Response(null, { status: 500 }));

function honoApp(guard, route) {
  const app = new Hono().all("*", guard, route).onError(() => new Response(null, { status: 500 }));
  // Hono lets a throw that is no Error pass by `onError`.
  return asServerError(async (request) => app.fetch(request));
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

/** Both guards in both forms, set up so that every `post()` is a repeat of the first. */
export const GUARDS = ADAPTERS.flatMap(({ form, webhookGuard, idempotencyGuard }) => [
  {
    form,
    guard: "webhookGuard",
    make: (locks, handler, options) =>
      webhookGuard(locks, { name: "shop", verify: () => true, key: () => "e1", ...options }, handler),
  },
  {
    form,
    guard: "idempotencyGuard",
    make: (locks, handler, options) => idempotencyGuard(locks, { scope: () => "u1", ...options }, handler),
  },
]);

export const post = ({ headers, ...init } = {}) =>
  new Request("https://shop.example/", {
    method: "POST",
    headers: { "idempotency-key": "k1", ...headers },
    ...init,
  });
