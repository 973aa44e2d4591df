import { describe, expect, onTestFinished, test, vi } from "vitest";
import { GUARDS, isReplay, post } from "../support/adapters.js";
import { setUpSimulated } from "../support/clock.js";
import { hang } from "../support/faults.js";
import { range, sleep } from "../support/helpers.js";
import { bytes, counting, readAll, streamOf } from "../support/sources.js";

function endless(chunkBytes, pauseMs) {
  const source = { bytes: 0, isCancelled: false };
  source.stream = new ReadableStream({
    async pull(stream) {
      if (pauseMs) await sleep(pauseMs);
      source.bytes += chunkBytes;
      if (!source.isCancelled) stream.enqueue(new Uint8Array(chunkBytes));
    },
    cancel() {
      source.isCancelled = true;
    },
  });
  return source;
}

describe.each(GUARDS)("$form $guard", ({ guard, make }) => {
  async function endpoint(body, init, options) {
    const { site, locks, clock } = await setUpSimulated({ roundTripMs: 20 });
    const handler = vi.fn(() => new Response(body(), init));
    const send = () => make(locks, handler, options)(post());
    async function expectDoneWithoutBody() {
      expect((await send()).status).toBe(guard === "webhookGuard" ? 200 : 410);
      expect(handler).toHaveBeenCalledOnce();
    }
    /** A webhook's redelivery must finish the work. A client with a key may have acted on the status. */
    async function expectCutShort() {
      expect((await send()).status).toBe(guard === "webhookGuard" ? 200 : 410);
      expect(handler).toHaveBeenCalledTimes(guard === "webhookGuard" ? 2 : 1);
    }
    return { site, clock, handler, send, expectDoneWithoutBody, expectCutShort };
  }

  test("a stream goes out at once, is claimed past the ttl, and replays as soon as it has been read", async () => {
    const { clock, send } = await endpoint(() => streamOf(counting(4, 25_000)));
    const chunks = (await send()).body.values();
    expect((await chunks.next()).value).toEqual(bytes("0"));
    await clock.pass(40_000);
    expect((await send()).status).toBe(409);
    expect(await readAll(chunks)).toEqual({ text: "123" });
    const replay = await send();
    expect([isReplay(replay), await replay.text()]).toEqual([true, "0123"]);
  });

  test("on Workers, a silent stream that is killed counts as cut short, and one that is not replays whole", async () => {
    onTestFinished(() => vi.unstubAllGlobals());
    vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" });
    const live = await endpoint(() => streamOf(counting(2)));
    const reading = (await live.send()).text();
    expect((await sleep(500).then(live.send)).status).toBe(409);
    expect([await reading, await (await live.send()).text()]).toEqual(["01", "01"]);

    const { site, send, expectCutShort } = await endpoint(() => new ReadableStream({ pull: hang }));
    await send().then(() => sleep(100));
    for (const script of ["extend", "complete"]) site.harm(script, hang, Infinity);
    await sleep(31_000).then(expectCutShort);
  });

  test("a client that stops at the declared length gets the replay too", async () => {
    const { send } = await endpoint(() => streamOf(counting(2)), { headers: { "content-length": "2" } });
    const reader = (await send()).body.getReader();
    await reader.read();
    await reader.read();
    expect(await (await send()).text()).toBe("01");
  });

  test("the work finishes after its client has left, and replays whole", async () => {
    const { clock, handler, send } = await endpoint(() => streamOf(counting(3, 25_000)));
    await (await send()).body.cancel();
    await clock.pass(80_000);
    expect(await (await send()).text()).toBe("012");
    expect(handler).toHaveBeenCalledOnce();
  });

  test("a body of exactly 1 MiB that its client never reads replays whole", async () => {
    async function* halves() {
      for (const _ of range(2)) yield await sleep(100, new Uint8Array(2 ** 19));
      await sleep(100);
    }
    const { clock, send } = await endpoint(() => streamOf(halves()));
    await send();
    await clock.pass(1000);
    expect((await (await send()).arrayBuffer()).byteLength).toBe(2 ** 20);
  });

  test("a last chunk that is larger than the read-ahead arrives, and only after the record", async () => {
    async function* large() {
      yield await sleep(100, new Uint8Array(2 ** 21));
    }
    const headers = { "content-length": String(2 ** 21) };
    const { send, expectDoneWithoutBody } = await endpoint(() => streamOf(large()), { headers });
    const { value } = await (await send()).body.getReader().read();
    expect(value.length).toBe(2 ** 21);
    await expectDoneWithoutBody();
  });

  test("a stream that passes 1 MiB long after its client fell silent ends its claim then", async () => {
    const { clock, send, expectDoneWithoutBody } = await endpoint(() => endless(300_000, 10_000).stream);
    await send();
    await clock.pass(35_000);
    expect((await send()).status).toBe(409);
    await clock.pass(6000);
    await expectDoneWithoutBody();
  });

  test("a streamed 500 keeps the claim until it ends, and then runs again", async () => {
    const { handler, send } = await endpoint(() => streamOf(counting(2)), { status: 500 });
    const first = await send();
    expect((await send()).status).toBe(409);
    await first.text();
    await (await send()).text();
    expect(handler).toHaveBeenCalledTimes(2);
  });

  test("a stream that fails does so for the client, and no part of it is replayed", async () => {
    const error = new Error("the model failed");
    async function* failing() {
      yield* counting(2);
      throw error;
    }
    const { send, expectCutShort } = await endpoint(() => streamOf(failing()));
    expect(await readAll((await send()).body)).toEqual({ text: "01", error });
    await expectCutShort();
  });

  test("an endless stream goes at the client's pace, and stops when the client leaves", async () => {
    const source = endless(65_536);
    const { clock, send, expectDoneWithoutBody } = await endpoint(() => source.stream);
    const reader = (await send()).body.getReader();
    await reader.read();
    await clock.pass(21_000);
    await expectDoneWithoutBody();
    expect((await reader.read()).done).toBe(false);
    await reader.cancel();
    await clock.pass(100);
    expect([source.isCancelled, source.bytes < 2 ** 21]).toEqual([true, true]);
  });

  test.each([
    ["1 MiB", 300_000, 10_000],
    ["maxHold", 1, 61_000],
  ])("an endless stream with no client is cancelled at %s", async (_, chunkBytes, afterMs) => {
    const source = endless(chunkBytes, 1000);
    const { clock, send, expectDoneWithoutBody } = await endpoint(
      () => source.stream,
      {},
      { maxHold: "30s" },
    );
    await (await send()).body.cancel();
    await clock.pass(afterMs);
    expect(source.isCancelled).toBe(true);
    await expectDoneWithoutBody();
  });
});
