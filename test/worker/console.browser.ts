import { redisMetrics } from "edgelock/metrics";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../harness/browser.js";
import { ADMIN_KEY, API_KEY, useApi } from "../support/api.js";
import { answer, unavailable } from "../support/faults.js";
import { holdersOf, untilWaiting } from "../support/helpers.js";

const { api, site } = useApi();
let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

const hold = (name, options) => site.locks().acquire(name, { ttl: "10min", ...options });

async function openConsole(key = API_KEY, viewport = { width: 1200, height: 800 }) {
  const page = await browser.newPage({ viewport });
  onTestFinished(() => page.close());
  const complaints = [];
  const origins = new Set();
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => origins.add(new URL(request.url()).origin));
  const response = await page.goto(api.url);
  await page.getByLabel("API key or admin key").fill(key);
  await page.keyboard.press("Enter");
  return {
    page,
    complaints,
    origins,
    headers: response.headers(),
    rows: () =>
      page
        .locator("tbody tr")
        .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
    names: () => page.locator("tbody th").allTextContents(),
    text: () => page.locator("body").innerText(),
    press: (name, within = page) => within.getByRole("button", { name }).click(),
  };
}

test("a wrong key shows nothing but why", async () => {
  await hold("stock:42");
  const { text } = await openConsole("wrong");
  await expect.poll(text).toContain("not this Worker's key");
  expect(await text()).not.toContain("Held locks");
});

test("shows holders live, oldest first, and filters them by prefix", async () => {
  const stuck = await hold("stock:42", { label: "checkout" });
  await hold("pool", { limit: 5, permits: 2 });
  const { page, rows, names } = await openConsole(` ${API_KEY} `);
  const waiter = hold("stock:42", { wait: "50s", mode: "read" });
  await untilWaiting(site.locks(), "stock:42", 1);
  const [age, left] = [expect.stringMatching(/^[\d.]+ m?s$/), expect.stringMatching(/^9 min/)];
  await expect.poll(rows).toEqual([
    ["stock:42", "checkout", "write", age, left, "1", "Force-release"],
    ["pool", "(no label)", "2 of 5 permits", age, left, "0", "Force-release"],
  ]);

  await stuck.release();
  await waiter;
  await expect.poll(names).toEqual(["pool", "stock:42"]);
  await page.getByLabel("Filter by prefix").fill("sto");
  await expect.poll(names).toEqual(["stock:42"]);
});

test("force-release asks first, and needs the admin key", async () => {
  await hold("stock:42");
  const { page, press, text, names } = await openConsole();
  const dialog = page.getByRole("dialog");
  await press("Force-release");
  await press("Cancel");
  await press("Force-release");
  await press("Force-release", dialog);
  await expect.poll(text).toContain("ADMIN_KEY");
  expect(await holdersOf(site.locks(), "stock:42")).toHaveLength(1);

  await dialog.getByLabel("Admin key").fill(ADMIN_KEY);
  await press("Force-release", dialog);
  await expect.poll(names).toEqual([]);
  expect(await holdersOf(site.locks(), "stock:42")).toEqual([]);
});

test("a holder that took over while the question was open is not released", async () => {
  const first = await hold("stock:42");
  const { page, press, text, rows } = await openConsole(ADMIN_KEY);
  await press("Force-release");
  await first.release();
  const successor = await hold("stock:42", { label: "successor" });
  await expect.poll(async () => (await rows()).flat()).toContain("successor");
  await press("Force-release", page.getByRole("dialog"));
  await expect.poll(text).toContain("had already gone");
  await successor.checkpoint();
});

test("charts the waits and holds of all names or one group", async () => {
  const { onEvent } = redisMetrics({ redis: site.client() });
  for (const [name, heldMs] of [
    ["stock:1", 40],
    ["stock:2", 45],
    ["cart:1", 9000],
  ])
    await onEvent({ type: "released", name, heldMs });
  const { page } = await openConsole();
  const bars = () =>
    page
      .locator("#hold-chart li")
      .evaluateAll((items) =>
        items
          .filter((item) => item.children[1].offsetWidth > 0)
          .map((item) => [...item.children].map((part) => part.textContent).join("|")),
      );
  await expect.poll(bars).toEqual(["≤ 50 ms||2", "≤ 10 s||1"]);
  await page.getByLabel("Group of names").selectOption("cart");
  expect(await bars()).toEqual(["≤ 10 s||1"]);
});

test("names and labels stay text, under a strict policy, and fit a phone", async () => {
  const markup = `<img src=x onerror="alert(1)">${"w".repeat(200)}`;
  await hold(markup, { label: markup });
  await redisMetrics({ redis: site.client() }).onEvent({ type: "busy", name: markup });
  const { page, press, rows, complaints, origins, headers } = await openConsole(API_KEY, {
    width: 360,
    height: 740,
  });
  await expect.poll(async () => (await rows())[0]?.slice(0, 2)).toEqual([markup, markup]);
  await press("Force-release");
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.evaluate(() => [document.documentElement.scrollWidth, localStorage.length])).toEqual([
    360, 0,
  ]);
  expect([complaints, [...origins]]).toEqual([[], [api.url]]);
  expect(headers["content-security-policy"]).toMatch(/^default-src 'none'(?!.*unsafe)/);
});

test("says when what it shows is out of date, and recovers", async () => {
  await hold("stock:42");
  const { names, text } = await openConsole();
  await expect.poll(names).toHaveLength(1);
  site.harm("*", unavailable, Infinity);
  await expect.poll(text).toContain("Not up to date");
  site.heal();
  await expect.poll(text).not.toContain("Not up to date");
});

test("in a database too large to search, says so and still finds a lock by its whole name", async () => {
  await hold("stock:42");
  site.harm("SCAN", answer(200, { result: ["7", []] }), Infinity);
  const { page, names, text } = await openConsole();
  await expect.poll(text).toContain("The search stopped");
  await page.getByLabel("Filter by prefix").fill("stock:42");
  await expect.poll(names).toEqual(["stock:42"]);
});
