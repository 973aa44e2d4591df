import { OpenAPIHono } from "@hono/zod-openapi";
import { createApp } from "edgelock/worker";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { API_KEY, posting } from "../support/api.js";
import { unavailable } from "../support/faults.js";
import { untilWaiting } from "../support/helpers.js";
import { openSite } from "../support/site.js";
import { requestToReset } from "../support/sockets.js";

let site;
beforeAll(async () => {
  site = await openSite();
});
beforeEach(() => site.reset());
afterAll(() => site.close());

async function ask(app, path, init, bindings) {
  const response = await app.request(path, init, { ...site.env, API_KEY, ...bindings });
  const text = await response.text();
  return { status: response.status, body: text.startsWith("{") ? JSON.parse(text) : text };
}

const under = (path, options) => new Hono(options).route(path, createApp());

describe.each([
  ["alone", "", createApp],
  ["under a path", "/ops", () => under("/ops")],
  ["under a path that ends in a slash", "/ops", () => under("/ops/")],
  ["in a parent that is not strict", "/ops", () => under("/ops", { strict: false })],
  ["nested", "/a/b", () => new Hono().route("/a", under("/b"))],
  ["under a base path", "/api/ops", () => new Hono().basePath("/api").route("/ops", createApp())],
  ["under a parameter", "/t/caf%C3%A9%2F1/ops", () => under("/t/:team/ops")],
  ["at a parameter", "/v1", () => under("/:team/")],
  ["at a pattern", "/t/42", () => under("/t/:id{[0-9]+}")],
])("%s", (_, base, make) => {
  test.each(["", "/"])("everything is served, with %j after its path", async (end) => {
    const app = make();
    const at = (path, init) => ask(app, `${base}${path}${end}` || "/", init);
    expect((await at("")).body).toContain("<title>edgelock console");
    expect((await at("/health")).body).toEqual({ status: "ok" });
    expect((await at("/openapi.json")).body).toMatchObject({
      servers: [{ url: base || "/" }],
      paths: { "/v1/locks/acquire": {} },
    });
    const acquire = (body, headers) => at("/v1/locks/acquire", posting(body, headers));
    expect((await acquire({ name: "a" })).status).toBe(200);
    expect((await acquire({ name: "a", wait: 0 })).body.code).toBe("busy");
    expect((await acquire("{")).body).toMatchObject({ code: "invalid", field: "body" });
    expect((await acquire({})).body).toMatchObject({ code: "invalid", field: "name" });
    expect((await acquire({ name: "b" }, { authorization: "" })).body.code).toBe("unauthorized");
    for (const path of ["/nothing", "/v1/locks/acquire"])
      expect((await at(path)).body.code).toBe("not-found");
  });
});

test.each(["/ops", ""])("a parent that mounts it at %j keeps its routes, errors and 404", async (base) => {
  const app = under(base || "/")
    .get(`${base}/v1/mine`, (c) => c.text("mine"))
    .get(`${base}/broken`, () => Promise.reject(new Error("broken")))
    .notFound(() => Promise.reject(new HTTPException(404, { message: "lost" })))
    .onError((error, c) => c.text(`parent: ${error.message}`));
  expect((await ask(app, `${base}/v1/mine`)).body).toBe("mine");
  expect((await ask(app, `${base}/broken`)).body).toBe("parent: broken");
  expect((await ask(app, "/opsx")).body).toBe("parent: lost");
  expect((await ask(app, `${base}/v1/locks/acquire`, posting("{"))).body.code).toBe("invalid");
});

test("a parent keeps its variables and its own OpenAPI document, and may read the body first", async () => {
  const seen = [];
  const app = new OpenAPIHono();
  app.use(async (c, next) => {
    c.set("role", "editor");
    seen.push(await c.req.json());
    await next();
    seen.push(c.var.role);
  });
  app.route("/ops", createApp());
  const init = posting("{}", { "content-length": "2" });
  expect((await ask(app, "/ops/v1/locks/list", init)).status).toBe(200);
  expect(seen).toEqual([{}, "editor"]);
  expect(app.openAPIRegistry.definitions).toEqual([]);
});

test("each set of bindings has its own metrics", async () => {
  const app = createApp();
  const call = (path, body, prefix) =>
    ask(app, `/v1/${path}`, posting(body), { METRICS: "true", EDGELOCK_PREFIX: prefix });
  for (const name of ["one", "two"]) {
    const { lease } = (await call("locks/acquire", { name }, name)).body;
    await call("locks/release", { lease }, name);
    const groups = async () => (await call("metrics/read", {}, name)).body.groups;
    await expect.poll(groups).toMatchObject([{ group: name }]);
  }
});

test.each([undefined, "HeartbeatObject"])(
  "a HEARTBEAT binding of %j is a 503 that names it",
  async (HEARTBEAT) => {
    const app = createApp();
    const { lease } = (await ask(app, "/v1/locks/acquire", posting({ name: "a" }))).body;
    expect(await ask(app, "/v1/locks/heartbeat", posting({ lease }), { HEARTBEAT })).toMatchObject({
      status: 503,
      body: { reason: "refused", detail: expect.stringContaining("HEARTBEAT") },
    });
  },
);

test("in workerd, with no other import, a caller who disconnects still leaves the queue", async () => {
  const worker = await startWorker(new URL("fixtures/mounted.ts", import.meta.url), {
    bindings: { ...site.env, API_KEY },
    compatibilityFlags: ["nodejs_compat", "enable_request_signal"],
  });
  onTestFinished(worker.close);
  await site.locks().acquire("a", { ttl: "5min" });
  const reset = requestToReset(`${worker.url}/teams/7/ops/v1/locks/acquire`, posting({ name: "a" }));
  await untilWaiting(site.locks(), "a", 1);
  // The first try goes out at once. Only `waitUntil` keeps the invocation alive for the second.
  site.harm("abandon", unavailable);
  reset();
  await expect.poll(() => site.count("abandon")).toBe(2);
});
