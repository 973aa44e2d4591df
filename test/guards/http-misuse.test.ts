import { IncomingMessage } from "node:http";
import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { Context } from "hono";
import { describe, expect, test, vi } from "vitest";
import { ADAPTERS, isReplay, post } from "../support/adapters.js";
import { failure, invalid } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const ok = () => new Response("ok");

describe.each([
  ["idempotencyGuard", (locks) => idempotencyGuard(locks, { scope: () => "u1" }, ok)],
  ["webhookGuard", (locks) => webhookGuard(locks, { name: "shop", verify: () => true, key: () => "e1" }, ok)],
])("%s says what to do", (_, make) => {
  const postAfter = (use) => {
    const request = post({ body: "{}" });
    use(request);
    return request;
  };

  test.each([
    ["Node's req", () => new IncomingMessage(), "nodeHandler"],
    ["Hono's context", () => new Context(post()), "edgelock/hono"],
    ["SvelteKit's event", () => ({ request: post() }), "event.request"],
    ["h3's event", () => ({ __is_event__: true }), "fromWebHandler"],
    ["nothing", () => undefined, "first argument"],
    ["a body that was read", () => postAfter((request) => request.text()), "request.clone()"],
    ["a body that is being read", () => postAfter(({ body }) => body.getReader()), "request.clone()"],
  ])("with %s", async (_, given, advice) => {
    const { locks } = await setUp();
    const error = await failure(make(locks)(given()));
    expect(error).toMatchObject({ ...invalid("request"), message: expect.stringContaining(advice) });
  });
});

test.each(ADAPTERS)("$form: `header` names the only header that carries the key", async (adapter) => {
  const { locks } = await setUp();
  const handler = vi.fn(ok);
  const pay = adapter.idempotencyGuard(locks, { scope: () => "u1", header: " X-Idempotency-Key" }, handler);
  const send = (key) => pay(post({ headers: { "x-idempotency-key": key } }));
  expect(await (await pay(post())).json()).toMatchObject({ status: 400, field: "x-idempotency-key" });
  await send("a");
  expect(isReplay(await send("a"))).toBe(true);
  expect(isReplay(await send("b"))).toBe(false);
  expect(handler).toHaveBeenCalledTimes(2);
});

test.each(["", "X-Key:", "two words", 7, null])("`header: %j` is refused at start-up", async (header) => {
  const { locks } = await setUp();
  expect(() => idempotencyGuard(locks, { scope: () => "u1", header }, ok)).toThrow(
    /`header` must be the name/,
  );
});
