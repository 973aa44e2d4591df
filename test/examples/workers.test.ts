import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import Stripe from "stripe";
import { Webhook } from "svix";
import { expect, onTestFinished, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { gate, range } from "../support/helpers.js";
import { startSite } from "../support/site.js";
import { standardDelivery, WEBHOOK_SECRET } from "../support/webhooks.js";

const example = (file) => new URL(`../../examples/workers/${file}`, import.meta.url);

async function deploy(file, bindings) {
  const site = await startSite();
  const worker = await startWorker(example(file), {
    bindings: { ...site.env, WEBHOOK_SECRET, ...bindings },
    d1Databases: ["DB"],
  });
  onTestFinished(worker.close);
  const db = await worker.miniflare.getD1Database("DB");
  await db.exec(readFileSync(example("schema.sql"), "utf8"));
  return { ...worker, site, rows: async (sql) => (await db.prepare(sql).all()).results };
}

function stripeDelivery(id, { secret = WEBHOOK_SECRET, ...fields } = {}) {
  const data = { object: { id: `cs_${id}`, amount_total: 500 } };
  const payload = JSON.stringify({
    id: `evt_${id}`,
    object: "event",
    type: "checkout.session.completed",
    data,
    ...fields,
  });
  const headers = { "stripe-signature": Stripe.webhooks.generateTestHeaderString({ payload, secret }) };
  return { method: "POST", headers, body: payload };
}

test("Stripe: 200 concurrent deliveries of 20 events run 20 handlers", async () => {
  const { url, rows } = await deploy("stripe-webhook.ts");
  const deliver = async (index) => (await fetch(`${url}/webhooks/stripe`, stripeDelivery(index % 20))).status;
  const statuses = await Promise.all(range(200).map(deliver));
  expect(statuses.filter((status) => status !== 200 && status !== 409)).toEqual([]);
  expect(await Promise.all(range(20).map(deliver))).toEqual(Array(20).fill(200));
  expect(await rows("SELECT count(*) AS runs, count(DISTINCT session) AS events FROM payments")).toEqual([
    { runs: 20, events: 20 },
  ]);
});

test("Stripe: a forgery blocks nothing, a first delivery costs 2 requests and a changed redelivery 1", async () => {
  const { url, rows, site } = await deploy("stripe-webhook.ts");
  const deliver = (fields) => fetch(`${url}/webhooks/stripe`, stripeDelivery(1, fields));
  expect((await deliver({ secret: "whsec_forged" })).status).toBe(401);
  expect(site.requests).toEqual([]);
  expect((await deliver({ pending_webhooks: 2 })).status).toBe(200);
  expect(site.requests).toEqual(["claim", "complete"]);
  const replay = await deliver({ pending_webhooks: 1 });
  expect([replay.headers.get("idempotent-replayed"), await replay.json()]).toEqual([
    "true",
    { received: true },
  ]);
  expect(site.requests).toHaveLength(3);
  expect(await rows("SELECT * FROM payments")).toEqual([{ session: "cs_1", cents: 500 }]);
});

test("Standard Webhooks: an event is handled once", async () => {
  const { url, rows } = await deploy("standard-webhook.ts");
  const delivery = standardDelivery("msg_1", { email: "user@example.com" });
  expect((await fetch(url, { ...delivery, body: "{}" })).status).toBe(401);
  expect([(await fetch(url, delivery)).status, (await fetch(url, delivery)).status]).toEqual([204, 204]);
  expect(await rows("SELECT * FROM signups")).toEqual([{ email: "user@example.com" }]);
});

test("Svix: an event is handled once, under the id that was signed", async () => {
  const { url, rows } = await deploy("standard-webhook.ts");
  const body = JSON.stringify({ data: { email: "user@example.com" } });
  const sentAt = new Date();
  const signed = {
    "svix-id": "msg_1",
    "svix-timestamp": String(Math.floor(sentAt.getTime() / 1000)),
    "svix-signature": new Webhook(WEBHOOK_SECRET).sign("msg_1", sentAt, body),
  };
  const deliver = async (more) =>
    (await fetch(url, { method: "POST", headers: { ...signed, ...more }, body })).status;
  expect(await deliver({ "svix-id": "msg_2" })).toBe(401);
  expect([await deliver(), await deliver(), await deliver({ "webhook-id": "msg_3" })]).toEqual([
    204, 204, 204,
  ]);
  expect(await rows("SELECT * FROM signups")).toEqual([{ email: "user@example.com" }]);
});

test("cron: a tick that fires again after its job has ended is skipped, and the next tick runs", async () => {
  const { miniflare, rows } = await deploy("cron.ts");
  const worker = await miniflare.getWorker();
  for (const at of [60_000, 60_000, 120_000]) {
    expect(await worker.scheduled({ cron: "* * * * *", scheduledTime: new Date(at) })).toMatchObject({
      outcome: "ok",
    });
  }
  expect(await rows("SELECT at FROM reports")).toEqual([{ at: 60_000 }, { at: 120_000 }]);
});

test("fencing: a holder paused past its lease has its write refused, even before its successor has written", async () => {
  const pauses = [gate(), gate()];
  let quotes = 0;
  const pricing = createServer((_, response) => pauses[quotes++].opened.then(() => response.end("5")));
  await once(pricing.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => pricing.close().closeAllConnections());
  const { url, rows } = await deploy("fenced-stock.ts", {
    PRICING_URL: `http://127.0.0.1:${pricing.address().port}`,
  });
  await rows("INSERT INTO stock (sku, units) VALUES ('mug', 10)");

  const buy = async () => (await fetch(`${url}/buy/mug`, { method: "POST" })).status;
  const paused = buy();
  await expect.poll(() => quotes).toBe(1);
  const successor = buy();
  await expect.poll(() => quotes).toBe(2);
  pauses[0].open();
  expect(await paused).toBe(503);
  pauses[1].open();
  expect(await successor).toBe(200);
  expect(await rows("SELECT units FROM stock")).toEqual([{ units: 9 }]);
});
