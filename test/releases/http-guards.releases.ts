import { describe, expect, test } from "vitest";
import { isReplay, post } from "../support/adapters.js";
import { gate } from "../support/helpers.js";
import { RESPELT } from "../support/respelt.js";
import { counting, streamOf } from "../support/sources.js";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

const mustNotRun = () => expect.unreachable("the work ran twice");
const JSON_BODY = '{ "b": 1, "a": 2 }';

const send = ({ idempotencyGuard, locks }, handler, body = JSON_BODY, type = "application/json") =>
  idempotencyGuard(locks, { scope: () => "u" }, handler)(post({ body, headers: { "content-type": type } }));

describe.each(DIRECTIONS)("$direction", (direction) => {
  test("the same bytes are 409 and then a replay, and other bytes are 422 throughout", async () => {
    const { writer, reader } = await sideBySide(direction);
    const [started, work] = [gate(), gate()];
    const first = send(writer, () => {
      started.open();
      return work.opened;
    });
    const statuses = () =>
      Promise.all(
        [JSON_BODY, '{"b":1,"a":3}'].map(async (body) => (await send(reader, mustNotRun, body)).status),
      );
    await started.opened;
    expect(await statuses()).toEqual([409, 422]);
    work.open(new Response("made", { status: 201 }));
    await first;
    expect(await statuses()).toEqual([201, 422]);
  });

  test("a streamed response replays whole", async () => {
    const { writer, reader } = await sideBySide(direction);
    await (await send(writer, () => new Response(streamOf(counting(3, 10))))).text();
    const replay = await send(reader, mustNotRun);
    expect([isReplay(replay), await replay.text()]).toEqual([true, "012"]);
  });

  test("the same JSON in another spelling is a replay", async () => {
    const { writer, reader } = await sideBySide(direction);
    await send(writer, () => new Response("made"));
    expect(isReplay(await send(reader, mustNotRun, '{"a":2,"b":1}'))).toBe(true);
  });

  test.for(Object.entries(RESPELT))("%s is a replay when respelt", async ([, [type, first, second]]) => {
    const { writer, reader } = await sideBySide(direction);
    await send(writer, () => new Response("made"), first, type);
    expect(isReplay(await send(reader, mustNotRun, second, type))).toBe(true);
  });

  test("a thrown redirect replays", async () => {
    const { writer, reader } = await sideBySide(direction);
    const redirect = Response.redirect("https://shop.example/orders/7", 303);
    await expect(send(writer, () => Promise.reject(redirect))).rejects.toBe(redirect);
    expect((await send(reader, mustNotRun)).headers.get("location")).toBe("https://shop.example/orders/7");
  });

  test("a bigint id is the same as its digits in text", async () => {
    const { writer, reader } = await sideBySide(direction);
    const deliver = ({ webhookGuard, locks }, id, handler) =>
      webhookGuard(locks, { name: "shop", verify: () => true, key: () => id }, handler)(post());
    await deliver(writer, 2n ** 60n, () => new Response("ok"));
    expect(isReplay(await deliver(reader, String(2n ** 60n), mustNotRun))).toBe(true);
  });
});
