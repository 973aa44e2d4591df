/** The API and the console as one app, which may share its router with the app that mounts it. */
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { basePath, matchedRoutes } from "hono/route";
import { problem } from "../src/core/problem.js";
import { createApi } from "./api.js";
import { CONSOLE_PAGE, CONSOLE_POLICY } from "./console.generated.js";
import type { Env } from "./env.js";

const withoutEndSlash = (path: string): string => path.replace(/\/$/, "");

/** The page holds no data. It asks for a key, and then calls the operations. */
const consolePage: MiddlewareHandler = async (c, next) => {
  // A route for "/" would match only one of "/ops" and "/ops/".
  if (withoutEndSlash(c.req.path) !== withoutEndSlash(basePath(c))) return next();
  return c.html(CONSOLE_PAGE, 200, {
    "content-security-policy": CONSOLE_POLICY,
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
  });
};

const notFound = (c: Context): Response =>
  problem(
    "not-found",
    `There is no ${c.req.method} route here. Operations are POST, and openapi.json lists them.`,
  );

/** Hono drops a mounted app's `notFound`. This middleware answers instead, unless the app is mounted at the root. */
const notFoundIfMounted: MiddlewareHandler = async (c, next) => {
  const isLastRoute = c.req.routeIndex === matchedRoutes(c).length - 1;
  return isLastRoute && basePath(c) !== "/" ? notFound(c) : next();
};

/**
 * The HTTP API and the console, as a Hono app. It reads its keys and its database from each request's bindings, or
 * on Node.js from `process.env`.
 *
 * @example
 * export default new Hono().route("/ops", createApp()); // or: export default createApp()
 */
export function createApp(): Hono<{ Bindings: Env }> {
  // Only the API has an error handler. One on this app would also catch what the parent's later routes throw.
  return new Hono<{ Bindings: Env }>()
    .route("/", createApi())
    .get("*", consolePage)
    .all("*", notFoundIfMounted)
    .notFound(notFound);
}
