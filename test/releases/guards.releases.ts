import { describe, expect, test, vi } from "vitest";
import { failure, gate, sleep } from "../support/helpers.js";
import { AWKWARD_TEXT, DIRECTIONS, sideBySide, VALUES } from "./side-by-side.js";

const CACHED = { cacheFor: "1min" };
const BYTES = Uint8Array.of(0, 10, 128, 255);
const RICH_VALUE = new Map([[new Date(0), 5n]]);
const mustNotRun = () => expect.unreachable("the work ran twice");

/** Starts a guarded call, and holds its work open until `finish(value)`. */
async function startRun(guarded) {
  const started = gate();
  const finished = gate();
  const outcome = guarded(() => {
    started.open();
    return finished.opened;
  });
  await Promise.race([started.opened, outcome]);
  return (value) => {
    finished.open(value);
    return outcome;
  };
}

const post = (body) =>
  new Request("http://localhost/orders?page=1", {
    method: "POST",
    headers: { "idempotency-key": "k1" },
    body,
  });

function deliver({ webhookGuard, locks }, handler, body = "first") {
  const options = { name: "pay:100%", verify: () => true, key: () => AWKWARD_TEXT };
  return webhookGuard(locks, options, handler)(post(body));
}

const request = ({ idempotencyGuard, locks }, handler, body = "first") =>
  idempotencyGuard(locks, { scope: () => AWKWARD_TEXT }, handler)(post(body));

test("the previous release replays a record that has an `input`, a `toJSON` and a step's longer life", async () => {
  const { writer, reader } = await sideBySide(DIRECTIONS[1]);
  const price = Object.create({ toJSON: () => "19.99" });
  await writer.locks.once("k", () => ({ price }), { input: 1, remember: "1min" });
  await writer.locks.once("guard", () => writer.locks.once("k", mustNotRun));
  expect(await reader.locks.once("k", mustNotRun)).toEqual({ status: "replayed", value: { price: "19.99" } });
  expect((await reader.locks.peek("k")).remainingMs).toBeGreaterThan(3_600_000);
});

describe.each(DIRECTIONS)("$direction", (direction) => {
  describe("once", () => {
    test("replays every value exactly", async () => {
      const { writer, reader } = await sideBySide(direction);
      for (const [index, value] of [...VALUES, undefined].entries()) {
        await writer.locks.once(AWKWARD_TEXT + index, () => value);
        const replay = await reader.locks.once(AWKWARD_TEXT + index, mustNotRun);
        expect([replay.status, replay.value]).toEqual(["replayed", value]);
      }
    });

    test("is running, and then done if its value could not be stored", async () => {
      const { writer, reader } = await sideBySide(direction);
      const finish = await startRun((work) => writer.locks.once("k", work));
      expect(await reader.locks.once("k", mustNotRun)).toMatchObject({ status: "running" });
      await finish(() => {});
      expect(await reader.locks.once("k", mustNotRun)).toMatchObject({ status: "done" });
    });

    test("replays a value that is not plain JSON", async () => {
      const { writer, reader } = await sideBySide(direction);
      await writer.locks.once("k", () => RICH_VALUE);
      expect(await reader.locks.once("k", mustNotRun)).toEqual({ status: "replayed", value: RICH_VALUE });
    });

    test("replays a value that a codec stored", async () => {
      const { writer, reader } = await sideBySide(direction, { codec: JSON });
      await writer.locks.once("k", () => [1]);
      expect(await reader.locks.once("k", mustNotRun)).toEqual({ status: "replayed", value: [1] });
    });

    test("throws a redirect again", async () => {
      const { writer, reader } = await sideBySide(direction);
      const redirect = Response.redirect("http://localhost/next", 303);
      await expect(writer.locks.once("k", () => Promise.reject(redirect))).rejects.toBe(redirect);
      const replayed = await failure(reader.locks.once("k", mustNotRun));
      expect(replayed.headers.get("location")).toBe("http://localhost/next");
    });

    test("shows a claim's label", async () => {
      const { writer, reader } = await sideBySide(direction);
      const { value } = await writer.locks.once("k", () => reader.locks.peek("k"), { label: AWKWARD_TEXT });
      expect(value).toMatchObject({ status: "running", label: AWKWARD_TEXT });
    });

    test("replays what onceEach recorded", async () => {
      const { writer, reader } = await sideBySide(direction);
      await writer.locks.onceEach(["a", "b"], (key) => key);
      expect(await reader.locks.once("b", mustNotRun)).toEqual({ status: "replayed", value: "b" });
    });

    test("runs again after a throw", async () => {
      const { writer, reader } = await sideBySide(direction);
      await expect(writer.locks.once("k", () => Promise.reject(new Error("failed")))).rejects.toThrow(
        "failed",
      );
      expect(await reader.locks.once("k", () => 2)).toMatchObject({ status: "ran", value: 2 });
    });
  });

  describe("singleFlight", () => {
    test("serves every value exactly", async () => {
      const { writer, reader } = await sideBySide(direction);
      for (const [index, value] of [...VALUES, RICH_VALUE].entries()) {
        await writer.locks.singleFlight(AWKWARD_TEXT + index, () => value, CACHED);
        expect(await reader.locks.singleFlight(AWKWARD_TEXT + index, mustNotRun, CACHED)).toEqual(value);
      }
    });

    test("waits for the load that is under way", async () => {
      const { writer, reader } = await sideBySide(direction);
      const finish = await startRun((load) => writer.locks.singleFlight("k", load, CACHED));
      const waiting = reader.locks.singleFlight("k", mustNotRun, CACHED);
      const impatient = reader.locks.singleFlight("k", mustNotRun, { ...CACHED, wait: 0 });
      await expect(impatient).rejects.toBeInstanceOf(reader.LockBusyError);
      await finish("loaded");
      expect(await waiting).toBe("loaded");
    });

    test("serves a stale value while the other loads", async () => {
      const { writer, reader } = await sideBySide(direction);
      const options = { cacheFor: "1ms", staleFor: "1h" };
      await writer.locks.singleFlight("k", () => "stale", options);
      await sleep(10);
      const finish = await startRun((load) => writer.locks.singleFlight("k", load, options));
      expect(await reader.locks.singleFlight("k", mustNotRun, options)).toBe("stale");
      await finish("fresh");
    });

    test("invalidate drops a stored value", async () => {
      const { writer, reader } = await sideBySide(direction);
      await writer.locks.singleFlight("k", () => "stale", CACHED);
      await reader.locks.invalidate("k");
      expect(await writer.locks.singleFlight("k", () => "fresh", CACHED)).toBe("fresh");
    });

    test("invalidate keeps a load that is under way from being stored", async () => {
      const { writer, reader } = await sideBySide(direction);
      const finish = await startRun((load) => writer.locks.singleFlight("k", load, CACHED));
      await reader.locks.invalidate("k");
      const beside = reader.locks.singleFlight("k", mustNotRun, { ...CACHED, wait: 0 });
      await expect(beside).rejects.toBeInstanceOf(reader.LockBusyError);
      expect(await finish("stale")).toBe("stale");
      expect(await reader.locks.singleFlight("k", () => "fresh", CACHED)).toBe("fresh");
    });
  });

  test("a call of debounce supersedes the other's earlier one", async () => {
    const { writer, reader } = await sideBySide(direction);
    const earlier = writer.locks.debounce("k", mustNotRun, { quietFor: "1s" });
    await expect.poll(() => writer.redis.exists("edgelock:debounce:{k}")).toBe(1);
    expect(await reader.locks.debounce("k", () => 1, { quietFor: 50 })).toEqual({ status: "ran", value: 1 });
    expect(await earlier).toEqual({ status: "superseded" });
  });

  describe.each([
    { guard: "webhookGuard", send: deliver, toAnotherBody: 201, toOversized: 201 },
    { guard: "idempotencyGuard", send: request, toAnotherBody: 422, toOversized: 410 },
  ])("$guard", ({ send, toAnotherBody, toOversized }) => {
    test("answers 409 while running, and then replays the status, headers and bytes", async () => {
      const { writer, reader } = await sideBySide(direction);
      const finish = await startRun((handler) => send(writer, handler));
      expect((await send(reader, mustNotRun)).status).toBe(409);
      await finish(new Response(BYTES, { status: 201, headers: { location: "/orders/7" } }));

      const replay = await send(reader, mustNotRun);
      expect(replay.status).toBe(201);
      expect(Object.fromEntries(replay.headers)).toEqual({
        location: "/orders/7",
        "idempotent-replayed": "true",
      });
      expect(new Uint8Array(await replay.arrayBuffer())).toEqual(BYTES);
      expect((await send(reader, mustNotRun, "another")).status).toBe(toAnotherBody);
    });

    test("remembers a response that was too large to store", async () => {
      const { writer, reader } = await sideBySide(direction);
      await send(writer, () => new Response(new Uint8Array(2 ** 20 + 1), { status: 201 }));
      expect((await send(reader, mustNotRun)).status).toBe(toOversized);
    });

    test("lets the retry of a failure run", async () => {
      const { writer, reader } = await sideBySide(direction);
      await send(writer, () => new Response(null, { status: 500 }));
      const handler = vi.fn(() => new Response());
      await send(reader, handler);
      expect(handler).toHaveBeenCalledOnce();
    });
  });
});
