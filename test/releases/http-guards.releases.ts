import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { isReplay, post } from "../support/adapters.js";
import { gate } from "../support/helpers.js";
import { RESPELT } from "../support/respelt.js";
import { counting, streamOf } from "../support/sources.js";
import { DIRECTIONS, sideBySide } from "./side-by-side.js";

const mustNotRun = () => expect.unreachable("the work ran twice");
const JSON_BODY = '{ "b": 1, "a": 2 }';

const send = ({ idempotencyGuard, locks }, handler, body = JSON_BODY, type = "application/json", key = "k") =>
  idempotencyGuard(
    locks,
    { scope: () => "u" },
    handler,
  )(post({ body, headers: { "content-type": type, "idempotency-key": key } }));

const FORM = "application/x-www-form-urlencoded";
const MULTIPART = "multipart/form-data; boundary=XbX";
const multipart = (parts) =>
  `${parts.map((part) => `--XbX\r\nContent-Disposition: form-data; ${part}\r\n`).join("")}--XbX--\r\n`;

const LARGE = {
  "JSON just over 256 KiB": ["application/json", JSON_BODY.padEnd(256 * 1024 + 1)],
  "JSON over 4 MiB": ["application/json", JSON_BODY.padEnd(4 * 1024 * 1024 + 1)],
  "a form over 256 KiB": [FORM, "b=1&a=2&".repeat(40_000)],
  "a form of 2,001 parts": [MULTIPART, multipart(Array(2001).fill('name="a"\r\n\r\n1'))],
  "large fields and files with byte order marks": [
    MULTIPART,
    multipart(
      [
        'name="a"',
        'name="b"; filename="é"',
        'name="c"; filename="c"\r\nContent-Transfer-Encoding: base64',
      ].flatMap((head) => ["", "\uFEFF"].map((mark) => `${head}\r\n\r\n${mark}${"1é\r\n\r\n".repeat(5000)}`)),
    ),
  ],
  "an upload of 1 MB": [MULTIPART, multipart([`name="a"; filename="a"\r\n\r\n${"-- 1\n".repeat(200_000)}`])],
};

const awkwardText = fc.string({
  unit: fc.constantFrom(..."ab=&+%?[] é😀\uFEFF\uFFFD", "[]", "%20", "%C3", "%A9"),
});
const GENERATED = fc.oneof(
  fc.tuple(fc.constant("application/json"), fc.json({ stringUnit: "binary" })),
  fc.tuple(fc.constant(FORM), awkwardText),
  fc.tuple(
    fc.constant(MULTIPART),
    fc
      .array(fc.tuple(awkwardText, fc.constantFrom("", '; filename="é"'), awkwardText))
      .map((parts) => multipart(parts.map(([name, file, text]) => `name="${name}"${file}\r\n\r\n${text}`))),
  ),
);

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

  test.for(Object.entries(LARGE))(
    "%s is a replay with the same bytes, and 422 with others",
    async ([, [type, body]]) => {
      const { writer, reader } = await sideBySide(direction);
      await send(writer, () => new Response("made"), body, type);
      expect(isReplay(await send(reader, mustNotRun, body, type))).toBe(true);
      expect((await send(reader, mustNotRun, body.replace("1", "3"), type)).status).toBe(422);
    },
  );

  test("any generated body is a replay with the same bytes", async () => {
    const { writer, reader } = await sideBySide(direction);
    for (const [index, [type, body]] of fc.sample(GENERATED, { seed: 1, numRuns: 120 }).entries()) {
      await send(writer, () => new Response("made"), body, type, `k${index}`);
      expect(isReplay(await send(reader, mustNotRun, body, type, `k${index}`)), body).toBe(true);
    }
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
