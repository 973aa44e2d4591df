import * as middleware from "edgelock/hono";
import { idempotencyGuard as plainGuard } from "edgelock/http";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { describe, expect, test, vi } from "vitest";
import { ADAPTERS, isReplay } from "../support/adapters.js";
import { gate } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const scope = (request) => request.headers.get("user");

function order({
  key = "k1",
  user = "u1",
  path = "/orders?fast=1",
  method = "POST",
  body = '{"units":1}',
} = {}) {
  const headers = { ...(key && { "idempotency-key": key }), ...(user && { user }) };
  return new Request(`https://shop.example${path}`, { method, headers, body });
}

describe.each(ADAPTERS)("$form", ({ idempotencyGuard }) => {
  async function endpoint(respond = () => new Response(crypto.randomUUID()), options = {}) {
    const { site, locks } = await setUp();
    const handler = vi.fn(respond);
    const guarded = idempotencyGuard(locks, { scope, ...options }, handler);
    return { site, handler, send: (fields) => guarded(order(fields)) };
  }

  test("status, headers and bytes replay for a quoted or bare key, but never a cookie", async () => {
    const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
    const headers = { location: "/orders/1", "set-cookie": "session=private" };
    const { site, handler, send } = await endpoint(() => new Response(bytes, { status: 201, headers }));
    const [first, replay] = [await send({ key: '"k1"' }), await send({ key: "k1" })];
    expect(Object.fromEntries(first.headers)).toEqual(headers);
    expect(Object.fromEntries(replay.headers)).toEqual({
      location: "/orders/1",
      "idempotent-replayed": "true",
    });
    for (const response of [first, replay]) {
      expect([response.status, new Uint8Array(await response.arrayBuffer())]).toEqual([201, bytes]);
    }
    expect(handler).toHaveBeenCalledOnce();
    expect(JSON.stringify(site.commands)).not.toMatch(/private|u1/);
  });

  test("required: false lets a request with no key through, and guards the others", async () => {
    const { site, handler, send } = await endpoint(undefined, { required: false });
    for (const _ of [1, 2]) expect((await send({ key: null, user: null })).status).toBe(200);
    expect(site.requests).toEqual([]);
    expect((await send({ key: '""' })).status).toBe(400);
    expect([isReplay(await send()), isReplay(await send())]).toEqual([false, true]);
    expect(handler).toHaveBeenCalledTimes(3);
  });

  test("isRemembered chooses what is replayed", async () => {
    const statuses = [402, 500, 200];
    const respond = () => new Response("body", { status: statuses.shift() });
    const { send } = await endpoint(respond, { isRemembered: (status) => status !== 402 });
    expect([(await send()).status, (await send()).status, (await send()).status]).toEqual([402, 500, 500]);
  });

  test.each([{ required: "false" }, { isRemembered: [200] }])(
    "%o is refused at start-up",
    async (options) => {
      await expect(endpoint(undefined, options)).rejects.toThrow(Object.keys(options)[0]);
    },
  );

  test("one user cannot read another's response", async () => {
    const { send } = await endpoint();
    await send({ user: "a", key: "b:c" });
    expect(isReplay(await send({ user: "b", key: "b:c" }))).toBe(false);
    expect(isReplay(await send({ user: "a:b", key: "c" }))).toBe(false);
  });

  test("a missing or overlong key is 400, and so is a scope that is neither text nor a number", async () => {
    const { site, send } = await endpoint();
    for (const fields of [
      { key: "" },
      { key: '""' },
      { key: "x".repeat(256) },
      { user: "" },
      { user: "user:undefined" },
    ]) {
      expect((await send(fields)).status).toBe(400);
    }
    expect(site.requests).toEqual([]);
    expect((await (await endpoint(undefined, { scope: () => ({}) })).send()).status).toBe(400);
    expect((await (await endpoint(undefined, { scope: () => 7 })).send()).status).toBeLessThan(300);
  });

  test("a retry in flight is 409, and another request under the key is 422, then and afterwards", async () => {
    const work = gate();
    const { handler, send } = await endpoint(
      async (request) => new Response(await work.opened.then(() => request.text())),
    );
    const others = [{ method: "PUT" }, { path: "/carts?fast=1" }, { path: "/orders" }, { body: "{}" }];
    const statuses = () => Promise.all([{}, ...others].map(async (fields) => (await send(fields)).status));
    const first = send();
    await expect.poll(() => handler).toHaveBeenCalled();
    expect(await statuses()).toEqual([409, 422, 422, 422, 422]);
    work.open();
    expect(await (await first).text()).toBe('{"units":1}');
    expect(await statuses()).toEqual([200, 422, 422, 422, 422]);
  });

  test.each([
    [[204, 303, 400, 402, 404, 422], true],
    [[401, 403, 408, 409, 429, 500, 503, "throw"], false],
  ])("%j is remembered: %s", async (statuses, isRemembered) => {
    for (const status of statuses) {
      const { send } = await endpoint(() => new Response(null, { status }));
      await send();
      const retry = await send();
      expect([retry.status, isReplay(retry)]).toEqual([Number(status) || 500, isRemembered]);
    }
  });

  test("safe methods pass through", async () => {
    const { site, send } = await endpoint();
    for (const method of ["GET", "HEAD", "OPTIONS"])
      expect((await send({ method, key: "", body: null })).status).toBe(200);
    expect(site.requests).toEqual([]);
  });
});

test("the platform's other arguments reach the scope and the handler", async () => {
  const { locks } = await setUp();
  const guarded = plainGuard(locks, { scope: (_, env) => env.tenant }, (_, env, ctx) =>
    Response.json([env, ctx]),
  );
  expect(await (await guarded(order(), { tenant: "t" }, "ctx")).json()).toEqual([{ tenant: "t" }, "ctx"]);
});

test("Hono: works after middleware that read the body or set headers, and forgets a thrown 4xx", async () => {
  const { locks } = await setUp();
  let runs = 0;
  let requests = 0;
  const app = new Hono().post(
    "/orders",
    async (c, next) => {
      c.set("units", (await c.req.json()).units);
      c.header("x-request-id", String(++requests));
      await next();
    },
    middleware.idempotencyGuard(locks, { scope: (_, c) => `units:${c.get("units")}` }),
    async (c) => {
      if (runs++ === 0) throw new HTTPException(400);
      return c.json(await c.req.json());
    },
  );
  const responses = [];
  for (const key of ["k1", "k1", "k1", ""]) responses.push(await app.fetch(order({ key })));
  expect(responses.map(({ status }) => status)).toEqual([400, 200, 200, 400]);
  expect([isReplay(responses[2]), await responses[2].json()]).toEqual([true, { units: 1 }]);
  expect(responses.slice(1).map(({ headers }) => headers.get("x-request-id"))).toEqual(["2", "3", "4"]);
});

test("Hono: a body that `formData()` has consumed is named as the cause", async () => {
  const { locks } = await setUp();
  const app = new Hono()
    .use((c, next) => c.req.formData().then(() => next()), middleware.idempotencyGuard(locks, { scope }))
    .onError((error, c) => c.text(error.message, 500));
  const response = await app.fetch(order({ body: new URLSearchParams({ units: "1" }) }));
  expect(await response.text()).toContain("formData()");
});
