/** `npm run demo`: a flash sale and a duplicated webhook inside workerd, without edgelock and with it. */
import { Redis } from "@upstash/redis";
import { chooseDatabase } from "../../tooling/database.js";
import { percentile, sum } from "../../tooling/statistics.js";
import { startWorker } from "../../tooling/workerd.js";
import type { Purchase } from "./shop.js";

const BUYERS = 100;
const STOCK = 50;
const DELIVERIES = 10;
const DEFAULT_WAIT_MS = 10_000;

const database = await chooseDatabase();
const redis = new Redis({ url: database.url, token: database.token });
const prefix = `edgelock-demo:${crypto.randomUUID()}`;

/** Each buyer needs the lock for about four round trips: two for the stock, and two to pass the lock on. */
async function waitForDistance(): Promise<string> {
  await redis.ping();
  const sentAt = performance.now();
  await redis.ping();
  return String(Math.ceil(DEFAULT_WAIT_MS + 2 * BUYERS * 4 * (performance.now() - sentAt)));
}

const shop = await startWorker(new URL("shop.ts", import.meta.url), {
  bindings: {
    UPSTASH_REDIS_REST_URL: database.url,
    UPSTASH_REDIS_REST_TOKEN: database.token,
    PREFIX: prefix,
    ...(!database.isEmbedded && { WAIT: await waitForDistance() }),
  },
});

async function post<T>(path: string): Promise<T> {
  const response = await fetch(shop.url + path, { method: "POST" });
  if (!response.ok) throw new Error(`The shop answered ${path} with ${response.status}.`);
  return response.json();
}

async function sale(title: string, path: string): Promise<{ isRight: boolean; purchases: Purchase[] }> {
  await redis.set(`${prefix}:stock`, STOCK, { ex: 3600 });
  const purchases = await Promise.all(Array.from({ length: BUYERS }, () => post<Purchase>(path)));
  const left = Number(await redis.getdel(`${prefix}:stock`));
  const count = (outcome: string): number => purchases.filter((each) => each.outcome === outcome).length;
  const verdict = count("sold") > STOCK ? `OVERSOLD by ${count("sold") - STOCK}` : "not oversold";
  console.log(
    `  ${title.padEnd(14)}${count("sold")} sold, ${count("sold out")} told "sold out", ` +
      `${count("busy")} told "busy", ${left} left in stock: ${verdict}`,
  );
  return { isRight: count("sold") === STOCK && count("busy") === 0 && left === 0, purchases };
}

async function flashSale(): Promise<boolean> {
  console.log(`Flash sale: ${BUYERS} buyers at once, ${STOCK} in stock`);
  await sale("No lock", "/buy/unlocked");
  const { isRight, purchases } = await sale("withLock", "/buy/locked");
  const requests = sum(purchases.map(({ lockRequests }) => lockRequests)) / BUYERS;
  const waits = purchases.map(({ waitedMs }) => waitedMs);
  const waited = (rank: number): string => `${Math.round(percentile(waits, rank))} ms`;
  console.log(
    `${" ".repeat(16)}${requests.toFixed(1)} requests a lock; ` +
      `waited ${waited(50)} at the median, ${waited(100)} at most`,
  );
  return isRight;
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
