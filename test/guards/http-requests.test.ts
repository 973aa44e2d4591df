import * as middleware from "edgelock/hono";
import * as http from "edgelock/http";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { describe, expect, test, vi } from "vitest";
import { ADAPTERS, GUARDS, isReplay, post } from "../support/adapters.js";
import { answer } from "../support/faults.js";
import { failure, UNAVAILABLE } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const OVER_QUOTA = answer(400, { error: "ERR max requests limit exceeded. Limit: 500000, Usage: 500001" });
const nextError = (digest) => Object.assign(new Error("NEXT"), { digest });
const echo = async (request) => new Response(await request.text());

describe.each(GUARDS)("$form $guard", ({ make }) => {
  test("a body past the limit is 413, and is read no further", async () => {
    const { site, locks } = await setUp();
    let mebibytes = 0;
    const body = new ReadableStream({
      pull: (stream) => stream.enqueue(new Uint8Array(2 ** 20).fill(++mebibytes)),
    });
    expect((await make(locks, echo)(post({ body, duplex: "half" }))).status).toBe(413);
    expect(mebibytes).toBeLessThan(30);
    const small = make(locks, echo, { maxBodyBytes: 3 });
    expect((await small(post({ body: "1234" }))).status).toBe(413);
    const unsent = { body: new ReadableStream(), duplex: "half", headers: { "content-length": "4" } };
    expect((await small(post(unsent))).status).toBe(413);
    expect(site.requests).toEqual([]);
    expect(await (await small(post({ body: "123" }))).text()).toBe("123");
  });

  test("only `onEvent` learns why the service is unavailable", async () => {
    const { site, locks } = await setUp();
    site.harm("*", OVER_QUOTA, Infinity);
    const response = await make(locks, echo)(post());
    expect(response.status).toBe(503);
    expect(await response.text()).not.toMatch(/quota|usage|redis/i);
    expect(site.events[0].error.message).toContain("Usage: 500001");
  });

  test("a response that Redis will not take is still recorded", async () => {
    const { site, locks } = await setUp();
    const handler = vi.fn(() => new Response("large"));
    site.harm("complete", answer(400, { error: "ERR max request size exceeded" }));
    await make(locks, handler)(post());
    expect(await (await make(locks, handler)(post())).text()).not.toBe("large");
    expect(handler).toHaveBeenCalledOnce();
  });
});

describe.each(ADAPTERS)("$form", ({ webhookGuard, idempotencyGuard }) => {
  const hook = (locks, options, handler = echo) =>
    webhookGuard(locks, { name: "shop", verify: () => true, key: () => "e1", ...options }, handler);

  test("every callback may read the request, and the handler after them", async () => {
    const { locks } = await setUp();
    const verify = async (_, request) => (await request.arrayBuffer()).byteLength === 3;
    const guards = [
      hook(locks, { verify, key: (_, request) => request.text() }),
      idempotencyGuard(locks, { scope: (request) => request.text() }, echo),
    ];
    for (const guard of guards) expect(await (await guard(post({ body: "abc" }))).text()).toBe("abc");
  });

  test("ids are kept apart, whatever their type or wording", async () => {
    const { locks } = await setUp();
    const ids = [2n ** 60n, 2n ** 60n + 1n, "anna_null", "fix-null-check", ["search", "undefined"]];
    for (const expected of [false, true]) {
      for (const id of ids) {
        const response = await hook(locks, { key: () => id })(post());
        expect([response.status, isReplay(response)]).toEqual([200, expected]);
      }
    }
  });

  test("a scope is stricter than a key, and may be a list", async () => {
    const { locks } = await setUp();
    const request = () => post({ headers: { "idempotency-key": "anna_null" } });
    const statusFor = async (scope) =>
      (await idempotencyGuard(locks, { scope: () => scope }, echo)(request())).status;
    const scopes = ["anna", ["user", "anna_null"], "anna_null", ["user", undefined]];
    expect(await Promise.all(scopes.map(statusFor))).toEqual([200, 200, 400, 400]);
  });

  test("`verify` that needs Redis while it is down is 503, also if a library wraps the error", async () => {
    const { site, locks } = await setUp();
    site.harm("*", OVER_QUOTA, Infinity);
    const load = () => locks.singleFlight("keys", () => "key", { cacheFor: "1h" });
    const wrapped = () => load().catch((cause) => Promise.reject(new Error("no keys", { cause })));
    for (const verify of [load, wrapped]) expect((await hook(locks, { verify })(post())).status).toBe(503);
    expect(site.events.at(-1)).toMatchObject({ name: "shop", error: UNAVAILABLE });
  });
});

describe.each([
  ["Next's redirect", () => nextError("NEXT_REDIRECT;replace;/orders/7;303;"), ""],
  ["a Response", () => new Response("moved", { status: 303, headers: { location: "/orders/7" } }), "moved"],
  [
    "an HTTPException",
    () => new HTTPException(303, { res: new Response(null, { headers: { location: "/orders/7" } }) }),
    "",
  ],
])("%s, thrown", (_, redirect, body) => {
  test.each(GUARDS)("counts as if returned in $form $guard", async ({ guard, make }) => {
    const { locks } = await setUp();
    const handler = vi.fn(() => Promise.reject(redirect()));
    await make(locks, handler)(post());
    const retry = await make(locks, handler)(post());
    if (guard === "webhookGuard") return expect(handler).toHaveBeenCalledTimes(2);
    expect([retry.status, retry.headers.get("location"), await retry.text()]).toEqual([
      303,
      "/orders/7",
      body,
    ]);
    expect(handler).toHaveBeenCalledOnce();
  });

  test("reaches the first caller's framework", async () => {
    const { locks } = await setUp();
    const thrown = redirect();
    const guarded = http.idempotencyGuard(locks, { scope: () => "u" }, () => Promise.reject(thrown));
    expect(await failure(guarded(post()))).toBe(thrown);
  });
});

test("Hono: a thrown redirect is replayed with its body", async () => {
  const { locks } = await setUp();
  const route = vi.fn(() => Promise.reject(new HTTPException(302, { message: "moved" })));
  const app = new Hono().post("*", middleware.idempotencyGuard(locks, { scope: () => "u" }), route);
  for (const response of [await app.fetch(post()), await app.fetch(post())])
    expect([response.status, await response.text()]).toEqual([302, "moved"]);
  expect(route).toHaveBeenCalledOnce();
});

test("other control flow passes through `verify` and the handler unchanged, and frees the key", async () => {
  const { locks } = await setUp();
  const thrown = nextError("NEXT_HTTP_ERROR_FALLBACK;404");
  const fail = () => Promise.reject(thrown);
  const hook = (verify, handler) =>
    http.webhookGuard(locks, { name: "a", verify, key: () => 1 }, handler)(post());
  expect(await failure(hook(fail, echo))).toBe(thrown);
  expect(await failure(hook(() => true, fail))).toBe(thrown);
  expect(isReplay(await hook(() => true, echo))).toBe(false);
});

test("a request that `verify` has read keeps its class and what middleware put on it", async () => {
  const { locks } = await setUp();
  class FrameworkRequest extends Request {}
  const options = { name: "a", verify: (_, request) => ({ event: request.text() }), key: () => 1 };
  const guarded = http.webhookGuard(locks, options, async (request) =>
    Response.json([request instanceof FrameworkRequest, request.user, await request.text()]),
  );
  const request = Object.assign(new FrameworkRequest(post({ body: "a=1" })), { user: "u" });
  expect(await (await guarded(request)).json()).toEqual([true, "u", "a=1"]);
});
