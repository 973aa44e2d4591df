import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { isReplay } from "../support/adapters.js";
import { sleep, until } from "../support/helpers.js";
import { RESPELT } from "../support/respelt.js";
import { openSite } from "../support/site.js";
import { requestToReset } from "../support/sockets.js";

let site;
let worker;

beforeAll(async () => {
  site = await openSite();
  worker = await startWorker(new URL("fixtures/http-guards.ts", import.meta.url), { bindings: site.env });
});
afterAll(() => Promise.all([worker.close(), site.close()]));

const TEXT = Buffer.from("héllo wörld\n".repeat(20));

describe.concurrent.each(["http-request", "http-webhook", "hono-request", "hono-webhook"])("%s", (route) => {
  const orderFor = (query) => [
    `${worker.url}/${route}?${query}`,
    { method: "POST", headers: { "idempotency-key": route + query } },
  ];
  function send(query, body) {
    const [url, init] = orderFor(query);
    return fetch(url, { ...init, body, duplex: "half" });
  }

  test.for([
    ["encoding=gzip&encodeBody=manual", gzipSync(TEXT), TEXT],
    ["encoding=gzip", TEXT, TEXT],
    ["encoding=gzip&type=application/gzip", gzipSync(TEXT), gzipSync(TEXT)],
    ["encoding=br&encodeBody=manual", brotliCompressSync(TEXT), TEXT],
    ["encoding=br", TEXT, TEXT],
  ])("a replay decodes as the first answer did: %s", async ([query, body, decoded], { expect }) => {
    for (const expected of [false, true]) {
      const response = await send(query, body);
      expect([isReplay(response), Buffer.from(await response.arrayBuffer())]).toEqual([expected, decoded]);
    }
  });

  test("binary data labelled br is not replayed on a guess", async ({ expect }) => {
    const sendImage = () => send("encoding=br&type=image/png", Uint8Array.of(0x89, 0, 255));
    await (await sendImage()).arrayBuffer();
    const retry = await sendImage();
    expect([retry.status, retry.headers.has("x-run")]).toEqual([
      route.endsWith("request") ? 410 : 200,
      false,
    ]);
  });

  test("an upload with a new boundary is a replay", async ({ expect }) => {
    const upload = () => {
      const form = new FormData();
      form.append("file", new File([Uint8Array.of(0, 255)], "a.png"));
      return send("upload", form);
    };
    await (await upload()).text();
    expect(isReplay(await upload())).toBe(true);
  });

  test("a body of no declared length is 413 past the limit", async ({ expect }) => {
    const [url, init] = orderFor("large");
    // workerd closes a connection whose upload was left unread, so no other test may get it from the pool.
    const headers = { ...init.headers, connection: "close" };
    const body = new Blob([new Uint8Array(100_001)]).stream();
    expect((await fetch(url, { ...init, headers, body, duplex: "half" })).status).toBe(413);
  });

  test("a stream goes out at once, and replays as soon as it has ended", async ({ expect }) => {
    const query = `stream=${route}`;
    const gate = await site.locks().acquire(route);
    const first = await send(query);
    expect([first.status, (await send(query)).status]).toEqual([200, 409]);
    await gate.release();
    const text = await first.text();
    const replay = await send(query);
    expect([isReplay(replay), await replay.text()]).toEqual([true, text]);
    expect(text).toMatch(/^a\.*z$/);
  });

  test("a client that disconnects midway finds the whole stream on its retry", async ({ expect }) => {
    const name = `left-${route}`;
    const gate = await site.locks().acquire(name);
    const reset = requestToReset(...orderFor(`stream=${name}`));
    await until(() => expect(JSON.stringify(site.commands).split(`{${name}}`).length).toBeGreaterThan(12));
    reset();
    await sleep(300);
    await gate.release();
    const replay = await until(async () => {
      const response = await send(`stream=${name}`);
      expect(response.status).toBe(200);
      return response;
    });
    expect([isReplay(replay), await replay.text()]).toEqual([true, expect.stringMatching(/^a\.+z$/)]);
  });
});

test.for(Object.entries(RESPELT))(
  "%s replays when respelt and streamed, and not when changed",
  async ([key, [type, first, second]], { expect }) => {
    async function send(body) {
      const headers = { "idempotency-key": key, "content-type": type };
      const response = await fetch(`${worker.url}/http-request`, {
        method: "POST",
        headers,
        body,
        duplex: "half",
      });
      await response.arrayBuffer();
      return response;
    }
    await send(first);
    expect(isReplay(await send(new Blob([second]).stream()))).toBe(true);
    expect((await send(second.replace(/0(?=[^0]*$)/, "9"))).status).toBe(422);
  },
);
