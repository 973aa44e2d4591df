import { spawn } from "node:child_process";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { stream } from "hono/streaming";
import { Webhook } from "svix";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { gate, holdersOf, range, untilFree } from "../support/helpers.js";
import { hasSystemPrograms, openSite } from "../support/site.js";

const SECRET = btoa("a secret for the webhook recipes");

let site, locks, worker, db, server;
/** The services that the recipes call. Each test adds the routes that it needs. */
let services;

beforeAll(async () => {
  site = await openSite();
  locks = site.locks();
  const answer = (request) => services.fetch(request);
  server = serve({ fetch: answer, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  worker = await startWorker(new URL("fixtures/recipes.ts", import.meta.url), {
    bindings: {
      ...site.env,
      API_KEY: "api-key",
      API_URL: `${origin}/api`,
      MODEL_URL: `${origin}/model`,
      SHIPPING_URL: `${origin}/ship`,
      PAYMENTS_URL: `${origin}/charge`,
      MAIL_URL: `${origin}/mail`,
      WEBHOOK_SECRET: SECRET,
      OAUTH_TOKEN_URL: `${origin}/token`,
      OAUTH_CLIENT_CREDENTIALS: btoa("client:secret"),
    },
    d1Databases: ["DB"],
    queueProducers: { ORDERS: "orders" },
    queueConsumers: { orders: { maxBatchSize: 3, maxBatchTimeout: 0 } },
  });
  db = await worker.miniflare.getD1Database("DB");
  await db.exec(readFileSync("examples/workers/schema.sql", "utf8"));
});

beforeEach(() => {
  services = new Hono();
  return site.reset();
});

afterAll(async () => {
  await worker.close();
  server.close().closeAllConnections();
  await site.close();
});

const rows = async (sql) => (await db.prepare(sql).all()).results;

/** Hands a consumer one batch, and says what it did with each message. */
async function deliver(queue, bodies) {
  const messages = bodies.map((body, id) => ({ id: String(id), timestamp: new Date(), attempts: 1, body }));
  const { explicitAcks, retryMessages } = await (await worker.miniflare.getWorker()).queue(queue, messages);
  return {
    acked: explicitAcks.map(Number).sort(),
    retried: retryMessages.map(({ msgId }) => Number(msgId)).sort(),
  };
}

test("chat: a turn is refused while an answer streams, and the next one sees that answer", async () => {
  const rest = gate();
  const prompts = [];
  services.post("/model", async (c) => {
    prompts.push((await c.req.json()).messages.map(({ content }) => content));
    return stream(c, (output) =>
      output
        .write("Hel")
        .then(() => rest.opened)
        .then(() => output.write("lo")),
    );
  });
  const ask = (body) =>
    fetch(`${worker.url}/chats/7`, { method: "POST", body, headers: { "accept-encoding": "identity" } });

  const first = await ask("Hi");
  expect((await ask("Too soon")).status).toBe(409);
  rest.open();
  expect(await first.text()).toBe("Hello");
  expect(await (await ask("More")).text()).toBe("Hello");
  expect(prompts).toEqual([["Hi"], ["Hi", "Hello", "More"]]);
});

describe("webhooks", () => {
  const sign = (text) => createHmac("sha256", SECRET).update(text).digest("hex");
  const post = async (path, body, headers) =>
    (await fetch(`${worker.url}/${path}`, { method: "POST", body, headers })).status;

  /** A service that fails its first call, and lists the ids of those that it accepts. */
  function failingOnce(path) {
    const sent = [];
    let calls = 0;
    services.post(path, async (c) => {
      if (calls++ === 0) return c.body(null, 500);
      sent.push((await c.req.json()).id);
      return c.body(null);
    });
    return sent;
  }

  test("with steps: a retry after a failed mail charges no second time", async () => {
    let charges = 0;
    services.post("/charge", (c) => c.text(`ch_${++charges}`));
    const sent = failingOnce("/mail");
    const body = JSON.stringify({ id: "o1", email: "a@example.com", cents: 500 });
    const sentAt = new Date();
    const send = (signed) =>
      post("steps", body, {
        "svix-id": "m1",
        "svix-timestamp": Math.floor(sentAt / 1000),
        "svix-signature": new Webhook(SECRET).sign("m1", sentAt, signed),
      });
    expect(await send("forged")).toBe(401);
    for (const status of [500, 204, 204]) expect(await send(body)).toBe(status);
    expect({ charges, sent }).toEqual({ charges: 1, sent: ["o1"] });
    expect(await rows("SELECT * FROM payments")).toEqual([{ session: "ch_1", cents: 500 }]);
  });

  test("with a quick answer: it comes before the work ends, and the work runs once", async () => {
    const slow = gate();
    let asked = 0;
    services.post("/model", (c) => slow.opened.then(() => c.text(`answer ${++asked}`)));
    const body = JSON.stringify({ event_id: "Ev1", event: { text: "Hi" } });
    const send = (at = Math.floor(Date.now() / 1000)) =>
      post("slack", body, {
        "x-slack-request-timestamp": at,
        "x-slack-signature": `v0=${sign(`v0:${at}:${body}`)}`,
      });
    expect(await send(1)).toBe(401);
    for (const status of [200, 409]) expect(await send()).toBe(status);
    slow.open();
    await expect
      .poll(() => locks.peek("Ev1", { kind: "webhook", name: "slack" }))
      .toMatchObject({ status: "done" });
    expect(await send()).toBe(200);
    expect(asked).toBe(1);
  });

  test("with many events: each runs once, however they are grouped into deliveries", async () => {
    const sent = failingOnce("/model");
    function send(...ids) {
      const body = JSON.stringify({
        entry: [{ changes: [{ value: { messages: ids.map((id) => ({ id })) } }] }],
      });
      return post("whatsapp", body, { "x-hub-signature-256": `sha256=${sign(body)}` });
    }
    expect(await post("whatsapp", "{}")).toBe(401);
    expect(await send("a", "b")).toBe(503);
    expect(await send("b", "c", "a")).toBe(200);
    expect(sent).toEqual(["b", "c", "a"]);
  });
});

describe("the queue consumer", () => {
  function shipping(statusOf = () => 200) {
    const shipped = [];
    services.post("/ship", async (c) => {
      const { orderId } = await c.req.json();
      const status = statusOf(orderId);
      if (status === 200) shipped.push(orderId);
      return c.body(null, status);
    });
    return shipped;
  }
  const orders = (...ids) => ids.map((orderId) => ({ orderId }));

  test("ships the others when one message has no id", async () => {
    const shipped = shipping();
    expect(await deliver("orders", orders("a", undefined, "b"))).toEqual({ acked: [0, 2], retried: [1] });
    expect(shipped).toEqual(["a", "b"]);
  });

  test("ships each order once, though the queue repeats it within and across batches", async () => {
    const shipped = shipping();
    const queue = await worker.miniflare.getQueueProducer("ORDERS");
    await queue.sendBatch(orders("a", "a", "b", "b", "a", "c").map((body) => ({ body })));
    for (const id of ["a", "b", "c"]) {
      await expect.poll(() => locks.peek(["ship", id])).toMatchObject({ status: "done" });
    }
    expect(shipped.sort()).toEqual(["a", "b", "c"]);
  });

  test("retries only what failed, or is running elsewhere", async () => {
    let broken = "b";
    const shipped = shipping((id) => (id === broken ? 500 : 200));
    const [begun, end] = [gate(), gate()];
    const elsewhere = locks.once(["ship", "c"], () => Promise.all([begun.open(), end.opened]));
    await begun.opened;
    expect(await deliver("orders", orders("a", "b", "c"))).toEqual({ acked: [0], retried: [1, 2] });
    broken = undefined;
    end.open();
    await elsewhere;
    expect(await deliver("orders", orders("b", "c"))).toEqual({ acked: [0, 1], retried: [] });
    expect(shipped).toEqual(["a", "b"]);
  });
});

describe("the OAuth refresh", () => {
  /** A provider whose refresh tokens work once. The API's answer to `/api/slow` waits for `slow`. */
  async function provider() {
    const state = { refreshes: 0, valid: undefined, slow: gate(), slowArrived: gate() };
    await rows("INSERT OR REPLACE INTO accounts VALUES ('shop', 'refresh-0')");
    services.post("/token", async (c) => {
      if ((await c.req.parseBody()).refresh_token !== `refresh-${state.refreshes}`) return c.body(null, 400);
      state.valid = `access-${++state.refreshes}`;
      return c.json({
        access_token: state.valid,
        refresh_token: `refresh-${state.refreshes}`,
        expires_in: 3600,
      });
    });
    services.get("/api/:page", async (c) => {
      if (c.req.param("page") === "slow") await Promise.all([state.slowArrived.open(), state.slow.opened]);
      return c.body(null, c.req.header("authorization") === `Bearer ${state.valid}` ? 200 : 401);
    });
    return state;
  }
  const get = async (page) => (await fetch(`${worker.url}/as/shop/${page}`)).status;
  const crowd = () => Promise.all(range(5).map(() => get("fast")));

  test("happens once for a crowd, and once more when they all get a 401, even one that comes late", async () => {
    const state = await provider();
    expect([await crowd(), state.refreshes]).toEqual([Array(5).fill(200), 1]);
    expect((await locks.peek(["token", "shop"], { kind: "singleFlight" })).remainingMs).toBeCloseTo(
      3_540_000,
      -5,
    );
    state.valid = "revoked";
    const late = get("slow");
    await state.slowArrived.opened;
    expect(await crowd()).toEqual(Array(5).fill(200));
    state.slow.open();
    expect([await late, state.refreshes]).toEqual([200, 2]);
  });

  test("is not repeated for a 401 about a token that has already left the cache", async () => {
    const state = await provider();
    const late = get("slow");
    await state.slowArrived.opened;
    await locks.invalidate(["token", "shop"]);
    expect(await get("fast")).toBe(200);
    state.slow.open();
    expect([await late, state.refreshes]).toEqual([200, 2]);
  });
});

test("fan-in: the job is finished once, after its last part, whatever is repeated", async () => {
  const parts = ["one", "two words", "and three more"].map((text, index) => ({
    job: "j",
    index,
    count: 3,
    text,
  }));
  await deliver("parts", [parts[2], parts[0], parts[0]]);
  expect(await rows("SELECT * FROM totals")).toEqual([]);
  expect(await deliver("parts", [parts[1], parts[1], parts[2]])).toEqual({ acked: [0, 1, 2], retried: [] });
  expect(await rows("SELECT * FROM totals")).toEqual([{ job: "j", words: 6 }]);
});

describe.runIf(hasSystemPrograms)("Python", () => {
  function startImport() {
    const env = { PATH: process.env.PATH, LOCKS_URL: `${worker.url}/locks`, API_KEY: "api-key" };
    const child = spawn("python3", ["examples/python/nightly_import.py"], { env });
    onTestFinished(() => void child.kill());
    const ended = Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    return {
      input: child.stdin,
      ended: ended.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
    };
  }
  const untilHeld = () => expect.poll(() => holdersOf(locks, "import")).toHaveLength(1);

  test("holds the lock against a rival, and releases it", async () => {
    const first = startImport();
    await untilHeld();
    expect(await startImport().ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/^busy: /) });
    first.input.end("a\nb\n");
    expect(await first.ended).toEqual({ status: 0, stdout: "Imported a\nImported b\n", stderr: "" });
    await untilFree(locks, "import");
  });

  test("stops before its next step once the lease is gone", async () => {
    const { input, ended } = startImport();
    await untilHeld();
    const [{ token }] = await holdersOf(locks, "import");
    await locks.forceRelease("import", { token });
    input.end("a\n");
    expect(await ended).toEqual({ status: 1, stdout: "", stderr: expect.stringMatching(/^gone: /) });
  });
});
