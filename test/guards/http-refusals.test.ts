import * as middleware from "edgelock/hono";
import * as http from "edgelock/http";
import { Hono } from "hono";
import { describe, expect, test, vi } from "vitest";
import { ADAPTERS, GUARDS, isReplay, post } from "../support/adapters.js";
import { setUpSimulated } from "../support/clock.js";
import { hang } from "../support/faults.js";
import { failure, invalid } from "../support/helpers.js";
import { counting, streamOf } from "../support/sources.js";

const ok = () => new Response("ok");
const refusal = (hint) => ({
  type: "error",
  error: { name: "RequestRefusedError", message: expect.stringContaining(hint) },
});

describe.each(ADAPTERS)("$form", ({ webhookGuard, idempotencyGuard }) => {
  const deliver = (locks, result, key, body) =>
    webhookGuard(
      locks,
      { name: "shop", verify: () => result, key },
      ok,
    )(post({ body: JSON.stringify(body), headers: { id: "e1" } }));

  test("the program hears of a refused id, scope or size, but not of a client's bad header", async () => {
    const { site, locks } = await setUpSimulated();
    const guarded = (options) => idempotencyGuard(locks, { scope: () => "u", ...options }, ok);
    await deliver(locks, true, () => undefined, {});
    await guarded({ scope: () => undefined })(post());
    await guarded({ maxBodyBytes: 1 })(post({ body: "12" }));
    await guarded()(post({ headers: { "idempotency-key": "" } }));
    expect(site.events).toMatchObject([refusal("event's id"), refusal("scope"), refusal("maxBodyBytes")]);
  });
});

test("a handler that gives no Response is told to", async () => {
  const { locks } = await setUpSimulated();
  const hook = { name: "shop", verify: () => true, key: () => 1 };
  const api = { scope: () => "u" };
  for (const result of [undefined, { ok: true }, "ok", { status: 200, headers: {}, body: "ok" }]) {
    const errors = [
      await failure(http.webhookGuard(locks, hook, () => result)(post())),
      await failure(http.idempotencyGuard(locks, api, () => result)(post())),
    ];
    const app = new Hono()
      .post("*", middleware.webhookGuard(locks, hook), () => result)
      .onError((error) => {
        errors.push(error);
        return ok();
      });
    await app.fetch(post());
    expect(errors).toMatchObject(Array(3).fill(invalid("handler")));
  }
});

describe.each(GUARDS)("$form $guard, with Redis hanging as the work ends,", ({ make }) => {
  test.each([
    ["a whole body", () => new Response("012")],
    ["a stream", () => new Response(streamOf(counting(3, 10)))],
  ])("gives %s within a second, and records it under waitUntil", async (_, respond) => {
    const { site, locks } = await setUpSimulated();
    const background = [];
    const handler = vi.fn(respond);
    const guarded = make(locks, handler, { waitUntil: (work) => background.push(work) });
    site.harm("complete", hang, 2);
    const began = Date.now();
    expect(await (await guarded(post())).text()).toBe("012");
    expect(Date.now() - began).toBeLessThan(1000);
    await Promise.all(background);
    expect(isReplay(await guarded(post()))).toBe(true);
    expect(handler).toHaveBeenCalledOnce();
  });

  test("passes a failure on within a second", async () => {
    const { site, locks } = await setUpSimulated();
    site.harm("release", hang, 2);
    const began = Date.now();
    expect((await make(locks, () => Promise.reject(new Error("failed")))(post())).status).toBe(500);
    expect(Date.now() - began).toBeLessThan(1000);
  });
});
