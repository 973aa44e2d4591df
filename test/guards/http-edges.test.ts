import { once } from "node:events";
import * as middleware from "edgelock/hono";
import { webhookGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import express from "express";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { setUp } from "../support/site.js";

const delivery = (body = '{"id":"evt_1"}') => new Request("https://shop.test/", { method: "POST", body });

class Refusal {
  get success() {
    return false;
  }
}

async function statusFor(options, body) {
  const { locks } = await setUp({ onEvent() {} });
  const guarded = webhookGuard(locks, { name: "shop", ...options }, () => new Response("ran"));
  return (await guarded(delivery(body))).status;
}

test.each([
  ["{ event } with no event", { event: undefined }],
  ["{ event } with null", { event: null }],
  ["a list of errors", { errors: ["Bad signature"] }],
  ["an error beside a result", [new Error("Bad signature"), undefined]],
  ["a class whose getter says no", new Refusal()],
])("a verifier that gives %s refuses the delivery", async (_, verdict) => {
  expect(await statusFor({ verify: () => verdict, key: () => "from a header" })).toBe(401);
});

test.each(['{"id":"a","errors":["late"]}', '{"id":"a","event":null}'])(
  "the real event %s passes",
  async (body) => {
    expect(await statusFor({ verify: (text) => JSON.parse(text), key: ({ id }) => id }, body)).toBe(200);
  },
);

test("on Hono, a body that was read past Hono's cache gets the guard's advice", async () => {
  const { locks } = await setUp();
  const app = new Hono()
    .use((c, next) => c.req.raw.text().then(next))
    .post("/", middleware.idempotencyGuard(locks, { scope: () => "u1" }), (c) => c.text("ran"))
    .onError((error, c) => c.text(`${error.name}: ${error.message}`, 500));
  const response = await app.request(delivery(), { headers: { "idempotency-key": "k1" } });
  expect(await response.text()).toMatch(/InvalidArgumentError: .*Put the guard before/);
});

test("on Node.js, a handler's cookie follows that of earlier middleware, and so wins in a browser", async () => {
  const server = express()
    .use((_req, res, next) => next(void res.append("set-cookie", "session=old")))
    .use(nodeHandler(() => new Response(null, { headers: { "set-cookie": "session=new" } })))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const { headers } = await fetch(`http://127.0.0.1:${server.address().port}`);
  expect(headers.getSetCookie()).toEqual(["session=old", "session=new"]);
});
