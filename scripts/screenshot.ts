/** `npm run screenshot`: the console on the sample traffic, at desktop and phone width, into docs/. */
import { mock } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startSample } from "../src/cli/sample.js";
import { webhookGuard } from "../src/http/index.js";
import { createLocks } from "../src/index.js";
import { redisMetrics } from "../src/metrics/index.js";
import { type EmbeddedRedis, embeddedRedis } from "../src/testing/index.js";
import { launchChromium } from "../tooling/browser.js";
import { seededRandom } from "../tooling/statistics.js";
import { startWorker } from "../tooling/workerd.js";

const MINUTE_MS = 60_000;
const SLOW_MINUTES = 14;
const EVENT_ID = "evt_3Q8xLm2eZvKY";

/** The sample is too young for charts, so this counts a made-up hour in which `stock` slows down. */
async function startHistory(): Promise<EmbeddedRedis> {
  const database = await embeddedRedis();
  const { onEvent } = redisMetrics({ redis: database.redis });
  const random = seededRandom(1);
  const about = (amount: number): number => Math.round(amount * (0.3 + 1.4 * random()));
  // The last minute gets a whole minute's counts, so the picture is taken near its end.
  await sleep((MINUTE_MS + 45_000 - (Date.now() % MINUTE_MS)) % MINUTE_MS);
  const end = Date.now();
  for (let ago = 59; ago >= 0; ago--) {
    // The embedded Redis takes its time from `Date.now`.
    const clock = mock.method(Date, "now", () => end - ago * MINUTE_MS);
    const trouble = Math.max(0, SLOW_MINUTES - ago);
    const usualMs = { stock: 150 + 300 * trouble, cart: 40, email: 200, exports: 400 };
    for (const [name, ms] of Object.entries(usualMs)) {
      const lock = { kind: "lock", name, ref: "", token: 1, requests: 1 } as const;
      const isSlow = name === "stock";
      for (let left = 4 + about(3); left > 0; left--) {
        await onEvent({ ...lock, type: "released", heldMs: about(ms), waitedMs: about(isSlow ? ms : 4) });
      }
      for (let left = isSlow ? about(trouble / 3) : 0; left > 0; left--) {
        await onEvent({ ...lock, type: "busy", waitedMs: 10_000 });
      }
    }
    clock.mock.restore();
  }
  return database;
}

/** One handled event, whose handler has a step. */
async function startShop(): Promise<EmbeddedRedis> {
  const database = await embeddedRedis();
  const locks = createLocks({ redis: database.redis });
  const options = { name: "stripe", verify: () => ({ event: EVENT_ID }), key: () => EVENT_ID };
  await webhookGuard(locks, options, async () => {
    await locks.once(`receipt:${EVENT_ID}`, () => ({ order: 1187, emailed: true }));
    return Response.json({ received: true });
  })(new Request("https://shop.example/", { method: "POST" }));
  return database;
}

const browser = await launchChromium();

async function photograph(
  { url, token }: EmbeddedRedis,
  view: string,
  sign: string,
  widths: Record<string, number>,
): Promise<void> {
  const worker = await startWorker(new URL("../worker/deployed.ts", import.meta.url), {
    bindings: {
      UPSTASH_REDIS_REST_URL: url,
      UPSTASH_REDIS_REST_TOKEN: token,
      API_KEY: "unused",
      ADMIN_KEY: token,
    },
  });
  for (const [file, width] of Object.entries(widths)) {
    const page = await browser.newPage({ viewport: { width, height: 600 } });
    await page.goto(`${worker.url}/#${view}`);
    await page.getByLabel("API key or admin key").fill(token);
    await page.keyboard.press("Enter");
    await page.locator(sign).first().waitFor({ timeout: 60_000 });
    await page.screenshot({ path: `docs/${file}.png`, fullPage: true });
    await page.close();
  }
  await worker.close();
}

await photograph(await startShop(), `keys?id=${EVENT_ID}`, "button.release >> nth=1", {
  "console-look-up": 1100,
});
await photograph(await startHistory(), "timings", "text=Time waited", { "console-timings": 1100 });
// By the time that callers are turned away, the stuck lock stands out by its age.
const isStuck = "main:has(dt:has-text('Busy') + .warn) >> text=+ waiting";
await photograph(await startSample(), "locks", isStuck, {
  console: 1100,
  "console-phone": 390,
});
await browser.close();
// The sample is still running.
process.exit();
