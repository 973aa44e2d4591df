import { describe, expect, test, vi } from "vitest";
import { ADAPTERS, isReplay } from "../support/adapters.js";
import { setUpSimulated } from "../support/clock.js";
import { unavailable } from "../support/faults.js";
import { aborted, gate, invalid } from "../support/helpers.js";
import { setUp } from "../support/site.js";

const OPTIONS = {
  name: "shop",
  verify: (body, request) => request.headers.has("signed") && { event: JSON.parse(body) },
  key: (event) => event.id,
};

const delivery = (event, headers = { signed: "yes" }) =>
  new Request("https://shop.example/hook", { method: "POST", headers, body: JSON.stringify(event) });

describe.each(ADAPTERS)("$form", ({ webhookGuard }) => {
  async function endpoint(respond = () => new Response("ok"), options = {}, start = setUp) {
    const { site, locks } = await start();
    const handler = vi.fn(respond);
    const guarded = webhookGuard(locks, { ...OPTIONS, ...options }, handler);
    return { site, locks, handler, deliver: (...args) => guarded(delivery(...args)) };
  }

  test("the handler gets the event, the lease and the body, and its 2xx is replayed", async () => {
    const { handler, deliver } = await endpoint(async (request, { event, lease }) =>
      Response.json([await request.json(), event, lease.remainingMs() > 20_000], { status: 201 }),
    );
    const responses = [await deliver({ id: 7 }), await deliver({ id: "7", attempt: 2 })];
    expect(responses.map(isReplay)).toEqual([false, true]);
    for (const response of responses) {
      expect([response.status, await response.json()]).toEqual([201, [{ id: 7 }, { id: 7 }, true]]);
    }
    expect(handler).toHaveBeenCalledOnce();
  });

  test("an unsigned request with a real id is 401 and touches no key, and the real one then runs", async () => {
    const { site, deliver } = await endpoint();
    expect((await deliver({ id: "e1" }, {})).status).toBe(401);
    expect((await deliver(undefined)).status).toBe(401);
    expect(site.requests).toEqual([]);
    expect(site.events).toMatchObject([
      { type: "error", name: "shop", error: { name: "RequestRefusedError" } },
    ]);
    expect(await (await deliver({ id: "e1" })).text()).toBe("ok");
  });

  test("a refusal that `verify` returns is the answer, and not an event", async () => {
    const { handler, deliver } = await endpoint(undefined, {
      verify: () => new Response(null, { status: 403 }),
      key: () => "e1",
    });
    expect((await deliver({})).status).toBe(403);
    expect(handler).not.toHaveBeenCalled();
  });

  test("events without a usable id are refused, and none replays another", async () => {
    const { site, deliver } = await endpoint();
    for (const id of [undefined, null, "", " ", "undefined", "sms:null", {}, 2 ** 60, "x".repeat(513)]) {
      expect((await deliver({ id })).status).toBe(400);
    }
    expect(site.requests).toEqual([]);
  });

  test("a handshake is answered from `key`, once it is verified", async () => {
    const { site, deliver } = await endpoint(undefined, { key: (event) => new Response(event.challenge) });
    expect(await (await deliver({ challenge: "abc" })).text()).toBe("abc");
    expect((await deliver({ challenge: "abc" }, {})).status).toBe(401);
    expect(site.requests).toEqual([]);
  });

  test("anything but a 2xx lets the retry run", async () => {
    const answers = [302, 400, 500, "throw", 204];
    const { handler, deliver } = await endpoint(() => new Response(null, { status: answers.shift() }));
    const statuses = [];
    while (statuses.length < 6) statuses.push((await deliver({ id: "e1" })).status);
    expect(statuses).toEqual([302, 400, 500, 500, 204, 204]);
    expect(handler).toHaveBeenCalledTimes(5);
  });

  test("a duplicate in flight is 409 with Retry-After", async () => {
    const work = gate();
    const { handler, deliver } = await endpoint(() => work.opened);
    const first = deliver({ id: "e1" });
    await expect.poll(() => handler).toHaveBeenCalled();
    const duplicate = await deliver({ id: "e1" });
    expect(duplicate.status).toBe(409);
    expect(Number(duplicate.headers.get("retry-after"))).toBeGreaterThan(15);
    work.open(new Response("ok"));
    expect((await first).status).toBe(200);
  });

  test("two endpoints each run the same event once, whatever their names", async () => {
    const { locks, handler } = await endpoint();
    for (const [name, id] of [
      ["a", "b:c"],
      ["b", "b:c"],
      ["a:b", "c"],
    ]) {
      expect(isReplay(await webhookGuard(locks, { ...OPTIONS, name }, handler)(delivery({ id })))).toBe(
        false,
      );
    }
    expect(handler).toHaveBeenCalledTimes(3);
  });

  test("with Redis or the heartbeat down it is 503, and the handler does not run", async () => {
    const heartbeat = { start: () => Promise.reject(new Error("down")) };
    const { site, handler, deliver } = await endpoint(undefined, { heartbeat });
    expect((await deliver({ id: "e1" })).status).toBe(503);
    site.harm("*", unavailable, Infinity);
    expect((await deliver({ id: "e1" })).status).toBe(503);
    expect(handler).not.toHaveBeenCalled();
  });

  test("a handler that outlives its claim still answers, and is remembered", async () => {
    const slow = (_, { lease }) => aborted(lease.signal).then(() => new Response("late"));
    const { deliver } = await endpoint(slow, { ttl: 400, heartbeat: false }, setUpSimulated);
    expect(await (await deliver({ id: "e1" })).text()).toBe("late");
    expect(isReplay(await deliver({ id: "e1" }))).toBe(true);
  });

  test("a response too large to keep is replayed as its status", async () => {
    const { deliver } = await endpoint(() => new Response("x".repeat(2_000_000), { status: 202 }));
    expect(await (await deliver({ id: "e1" })).text()).toHaveLength(2_000_000);
    const replay = await deliver({ id: "e1" });
    expect([replay.status, await replay.text()]).toEqual([202, ""]);
  });

  test("a missing option is refused when the guard is made", async () => {
    const { locks } = await setUp();
    for (const option of ["name", "verify", "key"]) {
      const make = () => webhookGuard(locks, { ...OPTIONS, [option]: undefined }, () => {});
      expect(make).toThrow(expect.objectContaining(invalid(option)));
    }
  });
});
