import { once } from "node:events";
import { PassThrough, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { gzipSync } from "node:zlib";
import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { nodeHandler } from "edgelock/node";
import express from "express";
import { describe, expect, test, vi } from "vitest";
import { isReplay } from "../support/adapters.js";
import { gate, invalid, sleep, until } from "../support/helpers.js";
import { serve, serveExpress } from "../support/node-server.js";
import { setUp } from "../support/site.js";

const scope = () => "u1";
const GUARDS = {
  idempotencyGuard: (locks, answer) => idempotencyGuard(locks, { scope }, (_, _req, res) => answer(res)),
  webhookGuard: (locks, answer) =>
    webhookGuard(locks, { name: "shop", verify: () => true, key: () => "e1" }, (_, _delivery, _req, res) =>
      answer(res),
    ),
};

async function serveGuarded(answer, ...earlier) {
  const { locks } = await setUp();
  const handler = vi.fn(answer);
  return {
    handler,
    ...(await serveExpress(...earlier, nodeHandler(GUARDS.idempotencyGuard(locks, handler)))),
  };
}

/** The first answer to a repeat that is not told to come back later. */
const settled = (send) =>
  until(async () => {
    const response = await send();
    expect(response.status).not.toBe(409);
    return response;
  });

const chunks = () => Readable.from(["a", "b"]);

const ON_EXPRESS = [
  ["json", (res) => res.status(201).set("x-own", "1").json({ id: "ż" }), 201, '{"id":"ż"}'],
  ["json, with no return", async (res) => void res.status(201).set("x-own", "1").json(1), 201, "1"],
  ["sendStatus", (res) => res.set("x-own", "1").sendStatus(200), 200, "OK"],
  ["an empty 204", (res) => res.set("x-own", "1").sendStatus(204), 204, ""],
  ["a callback", (res) => void setTimeout(() => res.set("x-own", "1").send("late"), 30), 200, "late"],
];
const ON_NODE = [
  ["writeHead's object", (res) => res.writeHead(202, { "X-Own": 1 }).end("c5bc", "hex"), 202, "ż"],
  ["writeHead's list", (res) => res.writeHead(202, "Fine", ["x-own", "1"]).end(() => {}), 202, ""],
  ["two ends", (res) => res.setHeader("x-own", "1").end("a").end(), 200, "a"],
  ["a pipe", (res) => chunks().pipe(res.setHeader("x-own", "1")), 200, "ab"],
  ["a pipeline", (res) => pipeline(chunks(), res.setHeader("x-own", "1")), 200, "ab"],
];

describe.each(Object.entries(GUARDS))("under %s", (_, guard) => {
  describe.each([
    ["Express", (handler) => express().use(handler), [...ON_EXPRESS, ...ON_NODE]],
    ["node:http", (handler) => handler, ON_NODE],
  ])("on %s", (_, mount, answers) => {
    test.each(answers)("a handler that answers with %s runs once", async (_, answer, status, text) => {
      const { locks } = await setUp();
      const handler = vi.fn(answer);
      const send = await serve(mount(nodeHandler(guard(locks, handler))));
      for (const isRepeat of [false, true, true]) {
        const response = await settled(send);
        expect(response.status).toBe(status);
        expect(await response.text()).toBe(text);
        expect(response.headers.get("x-own")).toBe("1");
        expect(isReplay(response)).toBe(isRepeat);
      }
      expect(handler).toHaveBeenCalledTimes(1);
    });
  });

  test("a written 500 lets the retry run", async () => {
    const { locks } = await setUp();
    const statuses = [500, 200];
    const { send } = await serveExpress(nodeHandler(guard(locks, (res) => res.sendStatus(statuses.shift()))));
    expect((await send()).status).toBe(500);
    expect((await settled(send)).status).toBe(200);
  });
});

test("the client sees the end only after the record", async () => {
  const { locks, site } = await setUp();
  const order = [];
  site.harm("complete", (forward) => sleep(20).then(() => forward(void order.push("record"))));
  const { send } = await serveExpress(nodeHandler(GUARDS.idempotencyGuard(locks, (res) => res.json(1))));
  order.push(await (await send()).text());
  expect(order).toEqual(["record", "1"]);
});

test("a replay has earlier middleware's own headers, and no cookie of the first answer", async () => {
  const earlier = (req, res, next) => next(void res.set("x-trace", req.headers.trace));
  const { send } = await serveGuarded((res) => res.cookie("session", "s").json(1), earlier);
  expect((await send("/", { headers: { trace: "1" } })).headers.getSetCookie()).toHaveLength(1);
  const { headers } = await settled(() => send("/", { headers: { trace: "2" } }));
  expect(headers.get("x-trace")).toBe("2");
  expect(headers.get("content-type")).toBe("application/json; charset=utf-8");
  expect(headers.getSetCookie()).toEqual([]);
});

test("what earlier middleware compresses is recorded as the handler wrote it", async () => {
  function compressing(req, res, next) {
    if (!req.headers.compress) return next();
    const { writeHead, end } = res;
    res.writeHead = (status) => {
      res.set("content-encoding", "gzip").removeHeader("content-length");
      return writeHead.call(res, status);
    };
    res.end = (chunk) => end.call(res, gzipSync(chunk));
    next();
  }
  const { send } = await serveGuarded((res) => res.send("hi"), compressing);
  expect(await (await send("/", { headers: { compress: "yes" } })).text()).toBe("hi");
  expect(await (await settled(send)).text()).toBe("hi");
});

test("an answer stands though the handler throws after it, and the error reaches Express", async () => {
  const { send, handler, errors } = await serveGuarded((res) => {
    res.status(201).json(1);
    throw new Error("No mail.");
  });
  expect(await (await send()).text()).toBe("1");
  expect((await settled(send)).status).toBe(201);
  expect(handler).toHaveBeenCalledTimes(1);
  expect(errors).toMatchObject([{ message: "No mail." }]);
});

test("a handler that answers first and works on keeps its claim, and not its client", async () => {
  const done = gate();
  const { send } = await serveGuarded(async (res) => {
    res.sendStatus(202);
    await done.opened;
  });
  expect(await (await send()).text()).toBe("Accepted");
  expect((await send()).status).toBe(409);
  done.open();
  expect(isReplay(await settled(send))).toBe(true);
});

test("an answer to a client that has left is replayed to its retry", async () => {
  const leaving = new AbortController();
  const { send, handler } = await serveGuarded(async (res) => {
    await Promise.all([once(res, "close"), leaving.abort()]);
    res.status(201).json(1);
  });
  await send("/", { signal: leaving.signal }).catch(() => {});
  expect(await (await settled(send)).text()).toBe("1");
  expect(handler).toHaveBeenCalledTimes(1);
});

test("a timeout middleware's 503 does not free the key of a handler that is still at work", async () => {
  const done = gate();
  const { send, handler } = await serveGuarded(
    async (res) => {
      res.locals.timeOut();
      await done.opened;
      return new Response("charged");
    },
    (_req, res, next) => next(void Object.assign(res.locals, { timeOut: () => res.sendStatus(503) })),
  );
  expect((await send()).status).toBe(503);
  expect((await send()).status).toBe(409);
  done.open();
  expect(await (await settled(send)).text()).toBe("charged");
  expect(handler).toHaveBeenCalledTimes(1);
});

test.each([
  ["its client leaves a pipe", (source, res) => source.pipe(res), (_, leaving) => leaving.abort()],
  ["its source fails", (source, res) => pipeline(source, res), (source) => source.destroy(new Error("No."))],
])("a stream is not replayed as whole, nor run again, if %s", async (_, answer, cut) => {
  const [source, leaving] = [new PassThrough(), new AbortController()];
  source.write("a");
  const { send, handler } = await serveGuarded((res) => answer(source, res));
  const response = await send("/", { signal: leaving.signal });
  cut(source, leaving);
  await expect(response.text()).rejects.toThrow();
  expect((await settled(send)).status).toBe(410);
  expect(handler).toHaveBeenCalledTimes(1);
});

test.each([
  ["a pipe is cut before its first byte", (res) => void new PassThrough().pipe(res).destroy()],
  ["the handler throws after a write", (res) => JSON.parse(`{${res.write("a")}`)],
])("the claim ends, and the work is not run again, if %s", async (_, answer) => {
  const { send, handler } = await serveGuarded(answer);
  await expect(send().then((response) => response.text())).rejects.toThrow();
  expect((await settled(send)).status).toBe(410);
  expect(handler).toHaveBeenCalledTimes(1);
});

test("a body too large to keep still reaches its client whole", async () => {
  const part = Buffer.alloc(512 * 1024);
  const { send } = await serveGuarded((res) => Readable.from([part, part, part, part]).pipe(res));
  expect((await (await send()).arrayBuffer()).byteLength).toBe(4 * part.length);
  expect((await settled(send)).status).toBe(410);
});

test("a GET, and a function with no guard, may answer through res too", async () => {
  const later = (res) => void setTimeout(() => res.send("hi"), 10);
  const guarded = await serveGuarded(later);
  expect(await (await guarded.send("/", { method: "GET", body: null })).text()).toBe("hi");
  const bare = await serveExpress(nodeHandler((_request, _req, res) => later(res)));
  expect(await (await bare.send()).text()).toBe("hi");
  expect(guarded.errors).toEqual([]);
  expect(bare.errors).toEqual([]);
});

test("a handler that takes no res and returns nothing is an error, and is not waited for", async () => {
  const { locks } = await setUp();
  const { send, errors } = await serveExpress(
    nodeHandler(idempotencyGuard(locks, { scope }, async (_request) => {})),
  );
  expect((await send()).status).toBe(599);
  expect(errors).toMatchObject([invalid("handler")]);
});
