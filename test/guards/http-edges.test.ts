import { once } from "node:events";
import * as middleware from "edgelock/hono";
import { nodeHandler } from "edgelock/node";
import express from "express";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { setUp } from "../support/site.js";

const delivery = (body = '{"id":"evt_1"}') => new Request("https://shop.test/", { method: "POST", body });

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
