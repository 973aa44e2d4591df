/** The HTTP guards as calls: a request goes in, and the work is the handler. */
import * as hono from "edgelock/hono";
import * as http from "edgelock/http";
import { Hono } from "hono";
import { responseOf } from "./output.js";

const request = (key) =>
  new Request("https://shop.example/", { method: "POST", headers: { "idempotency-key": key }, body: key });

/** Hono turns a throw into a response. This throws it again, as the other calls do. */
async function throughHono(guard, handler, sent) {
  let thrown;
  const app = new Hono().post("/", guard, (c) => handler(sent, c.var));
  app.onError((error, c) => {
    thrown = error;
    return error.getResponse?.() ?? c.text("failed", 500);
  });
  const response = await app.fetch(sent);
  if (thrown) throw thrown;
  return response;
}

const FORMS = [
  { path: "edgelock/http", guards: http, send: (guard, handler, sent) => guard(handler)(sent) },
  {
    path: "edgelock/hono",
    guards: hono,
    send: (guard, handler, sent) => throughHono(guard(), handler, sent),
  },
];

const GUARDS = [
  {
    guard: "webhookGuard",
    options: { name: "shop", verify: (id) => ({ event: { id } }), key: ({ id }) => id },
  },
  { guard: "idempotencyGuard", options: { scope: () => "anna" }, lacksLease: true },
];

export const HTTP_CALLS = FORMS.flatMap(({ path, guards, send }) =>
  GUARDS.map(({ guard, options, lacksLease }) => ({
    name: `${guard} of ${path}`,
    covers: `${path} ${guard}`,
    guard,
    lacksLease,
    isHttp: true,
    records: true,
    async run({ locks, key, waitUntil }, work) {
      const handler = async (_, delivery) => responseOf(await work(delivery?.lease));
      const guarding = (...rest) => guards[guard](locks, { ...options, waitUntil }, ...rest);
      const response = await send(guarding, handler, request(key));
      // A plain value has travelled as JSON.
      return response.headers.get("content-type") === "application/json" ? response.json() : response;
    },
    isBusy: ({ status }) => status === 409,
  })),
);
