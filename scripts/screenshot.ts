/** `npm run screenshot`: the console on a sample workload, at desktop and phone width, into docs/. */
import { setTimeout as sleep } from "node:timers/promises";
import { createLocks } from "../src/index.js";
import { redisMetrics } from "../src/metrics/index.js";
import { embeddedRedis } from "../src/testing/index.js";
import { launchChromium } from "../test/harness/browser.js";
import { seededRandom } from "../test/harness/statistics.js";
import { startWorker } from "../test/harness/workerd.js";

const { redis, url, token } = await embeddedRedis();
const worker = await startWorker(new URL("../worker/index.ts", import.meta.url), {
  bindings: { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token, API_KEY: token },
});
const locks = createLocks({ redis, onEvent: redisMetrics({ redis }).onEvent, ttl: "2min", wait: "1min" });

await locks.acquire("stock:42", { label: "checkout order-1207", ttl: "15min" });
for (let waiter = 0; waiter < 7; waiter++) locks.acquire("stock:42");
const random = seededRandom(1);
await Promise.all(
  Array.from({ length: 150 }, async (_, index) => {
    await sleep(index * 60);
    await locks.withLock(`cart:${index % 2}`, () => sleep(-70 * Math.log(random())));
  }),
);
await locks.acquire("report:daily", { label: "cron 0 3 * * *", mode: "read" });
await locks.acquire("exports", { label: "csv export", limit: 5, permits: 2 });

const browser = await launchChromium();
for (const [file, width] of [
  ["console", 1100],
  ["console-phone", 390],
] as const) {
  const page = await browser.newPage({ viewport: { width, height: 600 } });
  await page.goto(worker.url);
  await page.getByLabel("API key or admin key").fill(token);
  await page.keyboard.press("Enter");
  await page.getByText("report:daily").waitFor();
  await page.screenshot({ path: `docs/${file}.png`, fullPage: true });
}
await Promise.all([browser.close(), worker.close()]);
// The waiters are still queued.
process.exit();
