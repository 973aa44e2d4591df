import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { problem } from "../src/problem.js";
import { variable } from "../src/util/variables.js";
import type { Env } from "./env.js";

export type Role = "api" | "admin";

/** Says why a caller with this key may not act in this role, if it may not. */
async function objectionTo(key: string, role: Role, env: Env): Promise<string | undefined> {
  const apiKey = variable(env, "API_KEY");
  const adminKey = variable(env, "ADMIN_KEY");
  if (!apiKey) return "This Worker has no API_KEY set, so it refuses every request.";
  const [isApiKey, isAdminKey] = await Promise.all(
    [apiKey, adminKey].map(async (known) => known !== "" && timingSafeEqual(known, key)),
  );
  if (!isApiKey && !isAdminKey)
    return key ? "That is not this Worker's key." : "Send the Worker's key as `Authorization: Bearer <key>`.";
  if (role === "admin" && isApiKey)
    return "This needs the Worker's ADMIN_KEY, which must differ from its API_KEY.";
  return undefined;
}

export const requireRole =
  (role: Role): MiddlewareHandler<{ Bindings: Env }> =>
  async (c, next) => {
    const [, key = ""] = /^bearer +(.+)$/i.exec(c.req.header("authorization") ?? "") ?? [];
    const objection = await objectionTo(key, role, c.env);
    if (!objection) return next();
    const response = problem("unauthorized", objection);
    response.headers.set("www-authenticate", "Bearer");
    return response;
  };
