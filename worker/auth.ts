import type { MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import { problem } from "../src/core/problem.js";
import { variable } from "../src/util/variables.js";
import { type Env, settingsIn } from "./env.js";

export type Role = "api" | "admin";

/** The variable is not called `role`, since the app that mounts this one shares the variables, and may use that name. */
export type Served = { Bindings: Env; Variables: { edgelockRole: Role } };

/** The role that `key` gives its caller, or why the caller may not act in the `needed` role. */
async function admit(key: string, needed: Role, env: Env): Promise<{ role: Role } | { objection: string }> {
  const apiKey = variable(env, "API_KEY");
  const adminKey = variable(env, "ADMIN_KEY");
  if (!apiKey) return { objection: "This Worker has no API_KEY set, so it refuses every request." };
  if (!key) return { objection: "Send the Worker's key as `Authorization: Bearer <key>`." };
  const [isApiKey, isAdminKey] = await Promise.all(
    [apiKey, adminKey].map(async (known) => known !== "" && timingSafeEqual(known, key)),
  );
  if (!isApiKey) return isAdminKey ? { role: "admin" } : { objection: "That is not this Worker's key." };
  return needed === "api"
    ? { role: "api" }
    : { objection: "This needs the Worker's ADMIN_KEY, which must differ from its API_KEY." };
}

export const requireRole =
  (needed: Role): MiddlewareHandler<Served> =>
  async (c, next) => {
    const [, key = ""] = /^bearer +(.+)$/i.exec(c.req.header("authorization") ?? "") ?? [];
    const admission = await admit(key, needed, settingsIn(c.env));
    if ("role" in admission) {
      c.set("edgelockRole", admission.role);
      return next();
    }
    const response = problem("unauthorized", admission.objection);
    response.headers.set("www-authenticate", "Bearer");
    return response;
  };
