import { once } from "node:events";
import { Agent, request as httpRequest } from "node:http";
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import express from "express";
import Stripe from "stripe";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isReplay } from "../support/adapters.js";
import { gate, invalid, sleep, untilFree } from "../support/helpers.js";
import { BODY, serve, serveExpress } from "../support/node-server.js";
import { setUp } from "../support/site.js";

const GLOBALS = { Request, Response };
const echo = async (request) => new Response(await request.text());
const guardedEcho = (locks, options) =>
  nodeHandler(idempotencyGuard(locks, { scope: () => "u1", ...options }, echo));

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
    [
      "a parser that keeps rawBody as text",
      express.json({ verify: (req, _, raw) => Object.assign(req, { rawBody: String(raw) }) }),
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
    "that express.%s threw away is, for a webhook, an error that says what to do",
    async (parser) => {
      const { locks, site } = await setUp();
      const guarded = webhookGuard(locks, { name: "shop", verify: () => true, key: () => "e1" }, echo);
      const { send, errors } = await serveExpress(express[parser]({ type: "*/*" }), nodeHandler(guarded));
      expect((await send()).status).toBe(599);
      expect(errors).toMatchObject([
        { ...invalid("request"), message: expect.stringContaining("express.json()") },
      ]);
      expect(site.requests).toEqual([]);
      expect((await send("/", { body: "" })).status, "an empty body has nothing to lose").toBe(200);
    },
  );

  test.each([
    ["json", "application/json", BODY, '{"id":"evt_1","note":"żółć"}'],
    ["text", "text/plain", "żółć", "żółć"],
    ["urlencoded", "application/x-www-form-urlencoded", "a[b]=1&c=2&c=%C5%BC", "a%5Bb%5D=1&c=2&c=%C5%BC"],
  ])("that express.%s parsed is written again for idempotencyGuard", async (parser, type, body, seen) => {
    const { locks } = await setUp();
    const { send } = await serveExpress(express[parser]({ extended: true }), guardedEcho(locks));
    const post = (text) => send("/", { body: text, headers: { "content-type": type } });
    expect(await (await post(body)).text()).toBe(seen);
    expect(isReplay(await post(body))).toBe(true);
    expect((await post(body.replace(/1|ż/, "9"))).status).toBe(422);
  });

  test("of an upload whose parser kept only its fields is an error, since two files would look alike", async () => {
    const { locks } = await setUp();
    const takingFiles = (req, _res, next) =>
      buffer(req).then(() => next(void Object.assign(req, { body: {} })));
    const { send, errors } = await serveExpress(takingFiles, guardedEcho(locks));
    await send("/", { headers: { "content-type": "multipart/form-data; boundary=x" } });
    expect(errors).toMatchObject([invalid("request")]);
  });

  describe.each([
    ["node:http", (handler) => handler],
    ["Express", (handler) => express().use(handler)],
  ])("that is left unread on %s", (_, mount) => {
    test.each([
      [400, { "content-length": 200 * 1024 }],
      [413, { "idempotency-key": "k0", "content-length": 200 * 1024 }],
      [413, { "idempotency-key": "k0", "transfer-encoding": "chunked" }],
    ])("by an early %i does not reset the next request on its connection: %j", async (status, headers) => {
      const { locks } = await setUp();
      // Longer than the half second after which a connection with an unread body is closed.
      const guarded = idempotencyGuard(locks, { scope: () => "u1", maxBodyBytes: 9 }, () =>
        sleep(700, new Response()),
      );
      const { origin } = await serve(mount(nodeHandler(guarded)));
      const agent = new Agent({ keepAlive: true, maxSockets: 1 });
      async function post(headers, body) {
        const [response] = await once(
          httpRequest(origin, { method: "POST", headers, agent }).end(body),
          "response",
        );
        await buffer(response);
        return response.statusCode;
      }
      expect(await post(headers, Buffer.alloc(200 * 1024))).toBe(status);
      expect(await post({ "idempotency-key": "k1" }, "{}")).toBe(200);
    });
  });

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

test.each([
  ["node:http", "https", "https:", (handler) => handler],
  ["node:http", "https, http", "https:", (handler) => handler],
  ["node:http", "http", "http:", (handler) => handler],
  ["an Express that trusts no proxy", "https", "http:", (handler) => express().use(handler)],
])("on %s, an x-forwarded-proto of %j gives %s", async (_, forwarded, protocol, mount) => {
  const send = await serve(mount(nodeHandler(({ url }) => new Response(new URL(url).protocol))));
  expect(await (await send("/", { headers: { "x-forwarded-proto": forwarded } })).text()).toBe(protocol);
});

test("a response's Vary joins that of earlier middleware, also in a replay", async () => {
  const { locks } = await setUp();
  const handler = () => new Response("hi", { headers: { vary: "Accept, Origin" } });
  const guarded = nodeHandler(idempotencyGuard(locks, { scope: () => "u1" }, handler));
  const { send } = await serveExpress(
    (_req, res, next) => next(void res.vary("Origin").vary("Cookie")),
    guarded,
  );
  for (const _ of ["first", "replay"])
    expect((await send()).headers.get("vary")).toBe("Origin, Cookie, Accept");
});

describe.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("an answer in %s", (encoding, compress) => {
  const text = BODY.repeat(5000);
  const headers = { "content-encoding": encoding, "content-length": String(compress(text).length) };

  test.each([
    ["no guard", (_, answer) => answer],
    ["a lock", (locks, answer) => () => locks.withLock("a", answer)],
    ["a guard", (locks, answer) => idempotencyGuard(locks, { scope: () => "u1" }, answer)],
  ])("decodes under %s, whether it was fetched or made", async (_, wrap) => {
    const upstream = await serve((_req, res) => res.writeHead(200, headers).end(compress(text)));
    for (const answer of [() => upstream(), () => new Response(compress(text), { headers })]) {
      const send = await serve(nodeHandler(wrap((await setUp()).locks, answer)));
      for (const _ of ["first", "again"]) expect(await (await send()).text()).toBe(text);
    }
  });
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

  test("of a busy lock after a status has been sent cuts the answer", async () => {
    const { locks } = await setUp();
    await locks.acquire("a", { ttl: "1min" });
    const handler = (_, _req, res) => {
      res.flushHeaders();
      return locks.withLock("a", echo, { wait: 0 });
    };
    const send = await serve(express().set("env", "test").use(nodeHandler(handler)));
    await expect(send().then((response) => response.text())).rejects.toThrow(TypeError);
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

  test("that has no end is not read for HEAD, and frees its lock", async () => {
    const { locks } = await setUp();
    const cancelled = gate();
    const pull = async (stream) => stream.enqueue(await sleep(5, new Uint8Array(1)));
    const endless = () =>
      new Response(new ReadableStream({ pull, cancel: cancelled.open }), { headers: { "x-a": "1" } });
    const send = await serve(nodeHandler(() => locks.withLock("a", endless)));
    expect((await send("/", { method: "HEAD", body: null })).headers.get("x-a")).toBe("1");
    await cancelled.opened;
    await untilFree(locks, "a");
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
