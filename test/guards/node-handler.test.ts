import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import express from "express";
import Stripe from "stripe";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isReplay } from "../support/adapters.js";
import { gate, invalid, untilFree } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const GLOBALS = { Request, Response };
const BODY = '{ "id": "evt_1",\r\n  "note": "żółć" }';
const echo = async (request) => new Response(await request.text());
const guardedEcho = (locks, options) =>
  nodeHandler(idempotencyGuard(locks, { scope: () => "u1", ...options }, echo));

async function serve(listener) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const send = (path = "/", { headers, ...init } = {}) =>
    fetch(origin + path, {
      method: "POST",
      body: BODY,
      headers: { "content-type": "application/json", "idempotency-key": "k1", ...headers },
      ...init,
    });
  return Object.assign(send, { origin });
}

/** Serves an Express app whose error handler collects what it gets. */
async function serveExpress(...middleware) {
  const errors = [];
  const app = express().use(...middleware);
  app.use((error, _req, res, _next) => res.status(599).end(void errors.push(error)));
  return { send: await serve(app), errors };
}

/** As Vercel's Node.js runtime leaves a request: read to its end, with the bytes put back and a lazy `body`. */
async function asOnVercel(req, _res, next) {
  const copy = new PassThrough().end(await buffer(req));
  req.read = () => copy.read();
  Object.defineProperty(req, "body", { get: () => JSON.parse("{") });
  next();
}

describe("the body", () => {
  test.each([
    ["no parser", (_req, _res, next) => next()],
    ["a parser of another type", express.urlencoded()],
    ["express.raw", express.raw({ type: "*/*" })],
    [
      "a parser that keeps rawBody",
      express.json({ verify: (req, _, rawBody) => Object.assign(req, { rawBody }) }),
    ],
    ["Vercel's helpers", asOnVercel],
  ])("keeps its signature after %s", async (_, parser) => {
    const { locks } = await setUp();
    const handler = vi.fn(echo);
    const verify = (body, { headers }) => ({
      event: Stripe.webhooks.constructEvent(body, headers.get("signature"), "secret"),
    });
    const guarded = webhookGuard(locks, { name: "stripe", verify, key: (event) => event.id }, handler);
    const { send } = await serveExpress(parser, nodeHandler(guarded));
    const headers = {
      signature: Stripe.webhooks.generateTestHeaderString({ payload: BODY, secret: "secret" }),
    };
    expect((await send("/", { headers, body: `${BODY} ` })).status).toBe(401);
    expect(await (await send("/", { headers })).text()).toBe(BODY);
    expect(isReplay(await send("/", { headers }))).toBe(true);
    expect(handler).toHaveBeenCalledTimes(1);
  });

  test.each(["json", "text"])(
    "that express.%s threw away is an error that says what to do",
    async (parser) => {
      const { locks, site } = await setUp();
      const { send, errors } = await serveExpress(express[parser]({ type: "*/*" }), guardedEcho(locks));
      expect((await send()).status).toBe(599);
      expect(errors).toMatchObject([
        { ...invalid("request"), message: expect.stringContaining("express.json()") },
      ]);
      expect(site.requests).toEqual([]);
      expect((await send("/", { body: "" })).status, "an empty body has nothing to lose").toBe(200);
    },
  );

  test("that a parser decompressed is no longer labelled as compressed", async () => {
    const describing = async (request) =>
      Response.json([request.headers.get("content-encoding"), await request.text()]);
    const { send } = await serveExpress(express.raw({ type: "*/*" }), nodeHandler(describing));
    const response = await send("/", { body: gzipSync(BODY), headers: { "content-encoding": "gzip" } });
    expect(await response.json()).toEqual([null, BODY]);
  });

  test("past the limit is 413", async () => {
    const { locks } = await setUp();
    const send = await serve(guardedEcho(locks, { maxBodyBytes: "3" }));
    expect((await send()).status).toBe(413);
  });

  test("of a client that left during earlier middleware does not use up its key", async () => {
    const { locks } = await setUp();
    const [arrived, passedOn] = [gate(), gate()];
    const handler = guardedEcho(locks);
    const send = await serve(async (req, res) => {
      if (!req.headers.leaves) return handler(req, res);
      arrived.open();
      await once(res, "close");
      await handler(req, res).finally(passedOn.open);
    });
    const headers = { leaves: "yes", "idempotency-key": "k1", "content-length": 99 };
    const leaving = httpRequest(send.origin, { method: "POST", headers }).on("error", () => {});
    leaving.write("{");
    await arrived.opened;
    leaving.destroy();
    await passedOn.opened;
    expect(await (await send()).text()).toBe(BODY);
  });
});

test("the handler gets a real Request, then `req` and `res`, and the globals stay", async () => {
  const handler = (request, req, res) =>
    Response.json([new Request(request).method, req.query.a, res.locals.user]);
  const signIn = (_req, res, next) => next(void Object.assign(res.locals, { user: "ann" }));
  const { send } = await serveExpress(signIn, nodeHandler(handler));
  expect(await (await send("/?a=1")).json()).toEqual(["POST", "1", "ann"]);
  expect(await (await send("/?a=2", { method: "GET", body: null })).json()).toEqual(["GET", "2", "ann"]);
  expect(Request).toBe(GLOBALS.Request);
  expect(Response).toBe(GLOBALS.Response);
});

test("the address is the client's, under a router and behind a trusted proxy", async () => {
  const router = express.Router().post(
    "/pay",
    nodeHandler(({ url }) => new Response(url)),
  );
  const send = await serve(express().set("trust proxy", true).use("/shop", router));
  const response = await send("/shop/pay?a=1", { headers: { "x-forwarded-proto": "https" } });
  expect(await response.text()).toBe(`${send.origin.replace("http", "https")}/shop/pay?a=1`);
});

test("the headers and cookies of earlier middleware are kept", async () => {
  const earlier = (_req, res, next) => next(void res.cookie("a", "1").set("x-trace", "t"));
  const handler = () => new Response(null, { status: 204, headers: { "set-cookie": "b=2" } });
  const { headers } = await (await serveExpress(earlier, nodeHandler(handler))).send();
  expect(headers.getSetCookie().sort()).toEqual(["a=1; Path=/", "b=2"]);
  expect(headers.get("x-trace")).toBe("t");
});

describe("a throw", () => {
  test.each([new Error("No."), undefined, "route"])(
    "of %s reaches Express's error handler",
    async (thrown) => {
      const { send, errors } = await serveExpress(nodeHandler(() => Promise.reject(thrown)));
      expect((await send()).status).toBe(599);
      expect(errors).toEqual([expect.any(Error)]);
    },
  );

  test("is a logged 500 on a plain server", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const send = await serve(nodeHandler(() => "no Response"));
    expect((await send()).status).toBe(500);
    expect(logged.mock.calls).toMatchObject([[invalid("handler")]]);
  });

  test("of a busy lock is its 409", async () => {
    const { locks } = await setUp();
    await locks.acquire("a", { ttl: "1min" });
    const { send } = await serveExpress(nodeHandler(() => locks.withLock("a", echo, { wait: 0 })));
    const response = await send();
    expect(response.status).toBe(409);
    expect(response.headers.has("retry-after")).toBe(true);
  });
});

describe("a streamed answer", () => {
  test("that fails at once does not look complete", async () => {
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const failing = () =>
      new Response(new ReadableStream({ start: (stream) => stream.error(new Error("No.")) }));
    const send = await serve(nodeHandler(failing));
    await expect(send().then((response) => response.text())).rejects.toThrow(TypeError);
  });

  test.each(["before", "after"])("frees its lock if the client leaves %s it begins", async (when) => {
    const { locks } = await setUp();
    const leaving = new AbortController();
    const cancelled = gate();
    async function work(signal) {
      if (when === "before") await Promise.all([once(signal, "abort"), leaving.abort()]);
      const start = (stream) => stream.enqueue(new Uint8Array(1));
      return new Response(new ReadableStream({ start, cancel: cancelled.open }));
    }
    const send = await serve(nodeHandler(({ signal }) => locks.withLock("a", () => work(signal))));
    await send("/", { signal: leaving.signal }).then(
      () => leaving.abort(),
      () => {},
    );
    await cancelled.opened;
    await untilFree(locks, "a");
  });
});
