import { describe, expect, test, vi } from "vitest";
import { ADAPTERS, post } from "../support/adapters.js";
import { setUpSimulated } from "../support/clock.js";

const forgery = () => Promise.reject(new Error("bad signature"));

describe.each(ADAPTERS)("$form", ({ webhookGuard }) => {
  async function deliver(verify) {
    const { site, locks } = await setUpSimulated();
    const key = vi.fn(() => "e1");
    const handler = vi.fn(() => new Response("ran"));
    const { status } = await webhookGuard(locks, { name: "shop", verify, key }, handler)(post());
    const errors = site.events.filter(({ type }) => type === "error").map(({ error }) => error.message);
    return { status, errors, key, handler, requests: site.requests };
  }

  test.each([
    { id: 1, errors: ["late"], paid: false, shop: "a", topic: "b" },
    { valid: false },
    { event: null },
    "INVALID",
  ])("the event %j is accepted inside `event`, as a value or a promise", async (event) => {
    for (const result of [{ event }, { event: Promise.resolve(event) }]) {
      const { status, key } = await deliver(async () => result);
      expect(status).toBe(200);
      expect(key.mock.calls[0][0]).toBe(event);
    }
  });

  test("true is accepted", async () => {
    expect((await deliver(() => true)).handler).toHaveBeenCalledOnce();
  });

  test.each([
    ["false", () => false, []],
    ["null", () => null, []],
    ["undefined", () => undefined, ["gave undefined"]],
    ["a throw", forgery, ["bad signature"]],
    ["an undefined event", () => ({ event: undefined }), ["gave undefined"]],
    ["a null event", () => ({ event: null }), []],
    ["an empty event", () => ({ event: "" }), []],
    ["a promise of a false event", () => ({ event: Promise.resolve(false) }), []],
    ["an event that rejects", () => ({ event: forgery() }), ["bad signature"]],
  ])("%s is 401, and touches no key", async (_, verify, hints) => {
    const { status, errors, handler, requests } = await deliver(verify);
    expect(status).toBe(401);
    expect(errors).toEqual(hints.map((hint) => expect.stringContaining(hint)));
    expect(handler).not.toHaveBeenCalled();
    expect(requests).toEqual([]);
  });

  test.each([
    ["a bare event", () => ({ id: "e1" })],
    ["a bare event that has an `event`", () => ({ event: { text: "hi" }, event_id: "e1" })],
    ["a verdict", () => ({ status: "bad" })],
    ["a verdict beside an event", () => ({ valid: false, event: { id: "e1" } })],
    ["a rejection beside another field", () => ({ event: forgery(), id: "e1" })],
    ["an empty object", () => ({})],
    ["a list", () => [false, "bad signature"]],
    ["an error", () => new Error("bad signature")],
    ["a word", () => "INVALID"],
    ["a number", () => 1],
  ])("%s is 500, touches no key, and shows the line to write", async (_, verify) => {
    const { status, errors, key, handler, requests } = await deliver(verify);
    expect(status).toBe(500);
    expect(errors).toEqual([expect.stringContaining("return { event }")]);
    expect(key).not.toHaveBeenCalled();
    expect(handler).not.toHaveBeenCalled();
    expect(requests).toEqual([]);
  });
});
