import { Ajv2020 } from "ajv/dist/2020.js";
import { Response } from "miniflare";
import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { openSite } from "./site.js";

export const API_KEY = "api-key";
export const ADMIN_KEY = "admin-key";

export const posting = (body, headers) => ({
  method: "POST",
  headers: { authorization: `Bearer ${API_KEY}`, "content-type": "application/json", ...headers },
  body: typeof body === "string" ? body : JSON.stringify(body),
});

/** The Worker in workerd. `call` checks every reply against the Worker's own OpenAPI document. */
export async function openApi(site, bindings = {}) {
  const worker = await startWorker(new URL("../worker/fixtures/api.ts", import.meta.url), {
    bindings: { ...site.env, API_KEY, ADMIN_KEY, ...bindings },
    serviceBindings: { SITE: () => Response.json({ ...site.env, ...bindings }) },
    durableObjects: { HEARTBEAT: { className: "HeartbeatObject", useSQLite: true } },
    compatibilityFlags: ["nodejs_compat", "enable_request_signal"],
  });
  const document = await (await fetch(`${worker.url}/openapi.json`)).json();
  const ajv = new Ajv2020({ strict: false });

  const send = (path, body, { key = API_KEY, headers, ...init } = {}) =>
    fetch(`${worker.url}/v1/${path}`, {
      method: "POST",
      headers: {
        "content-type": "application/json",
        ...(key && { authorization: `Bearer ${key}` }),
        ...headers,
      },
      body: typeof body === "string" ? body : JSON.stringify(body),
      ...init,
    });

  async function call(path, body, options) {
    const response = await send(path, body, options);
    const { status, headers } = response;
    const reply = await response.json();
    const documented = document.paths[`/v1/${path.replace(/\/$/, "")}`].post.responses[status];
    const schema = documented?.content[headers.get("content-type")]?.schema;
    expect(schema, `${path} answered an undocumented ${status}: ${JSON.stringify(reply)}`).toBeDefined();
    const isValid = ajv.validate({ ...schema, components: document.components }, reply);
    expect(isValid, ajv.errorsText()).toBe(true);
    return { status, headers, body: reply };
  }

  async function ok(path, body, options) {
    const reply = await call(path, body, options);
    expect(reply).toMatchObject({ status: 200 });
    return reply.body;
  }

  return { ...worker, document, send, call, ok };
}

/** One Worker for a whole file, on a database that each test finds empty, and closed to earlier tests' requests. */
export function useApi(bindings) {
  const api = {};
  const site = {};
  beforeAll(async () => {
    Object.assign(site, await openSite());
    Object.assign(api, await openApi(site, bindings));
  });
  beforeEach(() => Object.assign(site, site.changeToken()).reset());
  afterAll(() => Promise.all([api.close(), site.close()]));
  return { api, site };
}

export const problem = (status, body) => ({ status, body });
export const withKey = (key) => ({ headers: { "idempotency-key": key } });

/** A handle with some of its hold's fields changed, as anyone who has one can do. */
export function altered(handle, changes) {
  const [kind, encoded, ...rest] = handle.split(".");
  const fields = JSON.parse(Buffer.from(encoded, "base64url").toString());
  for (const [name, value] of Object.entries(changes))
    fields[["id", "token", "space", "name"].indexOf(name)] = value;
  return [kind, Buffer.from(JSON.stringify(fields)).toString("base64url"), ...rest].join(".");
}
