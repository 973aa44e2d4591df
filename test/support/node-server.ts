import { once } from "node:events";
import { createServer } from "node:http";
import express from "express";
import { onTestFinished } from "vitest";

export const BODY = '{ "id": "evt_1",\r\n  "note": "żółć" }';

/** Gives a function that sends the server a request, by default `BODY` under the key `k1`. */
export async function serve(listener) {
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
export async function serveExpress(...middleware) {
  const errors = [];
  const app = express().use(...middleware);
  app.use((error, _req, res, _next) => {
    errors.push(error);
    if (!res.headersSent) res.status(599).end();
  });
  return { send: await serve(app), errors };
}
