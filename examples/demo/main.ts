/** `npm run demo`: a flash sale and a duplicated webhook inside workerd, without edgelock and with it. */

import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { inventory } from "edgelock/objects";
import { chooseDatabase } from "../../tooling/database.js";
import { sum } from "../../tooling/statistics.js";
import { startWorker } from "../../tooling/workerd.js";
import type { Purchase } from "./shop.js";

const BUYERS = 100;
const STOCK = 50;
const DELIVERIES = 10;
const DEFAULT_WAIT_MS = 10_000;

const database = await chooseDatabase();
const redis = new Redis({ url: database.url, token: database.token });
const prefix = `edgelock-demo:${crypto.randomUUID()}`;
const stockKey = `${prefix}-stock`;

/** Each buyer needs the lock for about two round trips: one to commit, and one to pass the lock on. */
async function waitForDistance(): Promise<string> {
  await redis.ping();
  const sentAt = performance.now();
  await redis.ping();
  return String(Math.ceil(DEFAULT_WAIT_MS + 2 * BUYERS * 2 * (performance.now() - sentAt)));
}

const shop = await startWorker(new URL("shop.ts", import.meta.url), {
  bindings: {
    UPSTASH_REDIS_REST_URL: database.url,
    UPSTASH_REDIS_REST_TOKEN: database.token,
    PREFIX: prefix,
    STOCK: String(STOCK),
    STOCK_KEY: stockKey,
    ...(!database.isEmbedded && { WAIT: await waitForDistance() }),
  },
});

async function post<T>(path: string): Promise<T> {
  const response = await fetch(shop.url + path, { method: "POST" });
  if (!response.ok) throw new Error(`The shop answered ${path} with ${response.status}.`);
  return response.json();
}

/** Resolves to whether exactly the stock was sold. `takeRest` gives how much is left, and clears it away. */
async function sale(title: string, way: string, takeRest: () => Promise<unknown>): Promise<boolean> {
  const startedAt = performance.now();
  const purchases = await Promise.all(Array.from({ length: BUYERS }, () => post<Purchase>(`/buy/${way}`)));
  const tookMs = Math.round(performance.now() - startedAt);
  const left = Number(await takeRest());
  const count = (outcome: string): number => purchases.filter((each) => each.outcome === outcome).length;
  const verdict = count("sold") > STOCK ? `OVERSOLD by ${count("sold") - STOCK}` : "not oversold";
  console.log(
    `  ${title.padEnd(14)}${count("sold")} sold, ${count("sold out")} told "sold out", ` +
      `${count("busy")} told "busy", ${left} left in stock: ${verdict}`,
  );
  const requests = sum(purchases.map((each) => each.requests)) / BUYERS;
  if (requests > 0)
    console.log(`${" ".repeat(16)}${requests.toFixed(1)} requests a buyer; all served in ${tookMs} ms`);
  return count("sold") === STOCK && count("busy") === 0 && left === 0;
}

async function saleFromKey(title: string, way: string): Promise<boolean> {
  await redis.set(stockKey, STOCK, { ex: 3600 });
  return sale(title, way, () => redis.getdel(stockKey));
}

async function flashSale(): Promise<boolean> {
  console.log(`Flash sale: ${BUYERS} buyers at once, ${STOCK} in stock`);
  const seats = inventory(createLocks({ redis, prefix }), "seats", { stock: STOCK });
  const takeSeats = (): Promise<number> =>
    seats.peek().then(({ available }) => seats.clear().then(() => available));
  await saleFromKey("No lock", "unlocked");
  return [
    await saleFromKey("transaction", "transaction"),
    await sale("inventory", "inventory", takeSeats),
  ].every(Boolean);
}

async function deliveries(title: string, path: string): Promise<number> {
  await redis.set(`${prefix}:charges`, 0, { ex: 3600 });
  async function deliver(): Promise<string> {
    const response = await fetch(shop.url + path, { method: "POST", body: '{"id":"evt_1"}' });
    return response.headers.has("idempotent-replayed") ? "replay" : String(response.status);
  }
  const answers = [...(await Promise.all(Array.from({ length: DELIVERIES }, deliver))), await deliver()];
  const count = (answer: string): number => answers.filter((each) => each === answer).length;
  const charges = Number(await redis.getdel(`${prefix}:charges`));
  console.log(
    `  ${title.padEnd(14)}${count("200")} ran, ${count("409")} told "in flight", ${count("replay")} replayed: ` +
      `charged ${charges === 1 ? "once" : `${charges} TIMES`}`,
  );
  return charges;
}

async function duplicateWebhook(): Promise<boolean> {
  console.log(`\nPayment webhook: one event, delivered ${DELIVERIES} times at once and then again`);
  await deliveries("No guard", "/webhook/unguarded");
  return (await deliveries("webhookGuard", "/webhook/guarded")) === 1;
}

try {
  console.log(
    `In workerd, against ${database.isEmbedded ? "the embedded Redis" : "your database"} over HTTP.\n`,
  );
  if ([await flashSale(), await duplicateWebhook()].includes(false)) {
    console.error("\nA protected run went wrong.");
    process.exitCode = 1;
  }
} finally {
  await shop.close();
  await database.close();
}
