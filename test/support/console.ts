import { redisMetrics } from "edgelock/metrics";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "../../tooling/browser.js";
import { ADMIN_KEY, useApi } from "./api.js";
import { gate, range, untilWaiting } from "./helpers.js";

export const PHONE = { width: 360, height: 740 };

/** What a test does with a page. Its clock runs as usual, and can also be moved on. */
function operate(page) {
  const textOf = async (locator) =>
    (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
  const dialog = page.getByRole("dialog");
  const button = (name, within = page) => within.getByRole("button", { name }).first();
  return {
    page,
    dialog,
    button,
    textOf,
    press: (name, within) => button(name, within).click(),
    text: async (locator = page.locator("body")) => (await textOf(locator)).join(" "),
    names: () => textOf(page.locator(".entry h3")),
    /** With each duration as T. */
    entries: async () =>
      (await textOf(page.locator(".entry"))).map((text) =>
        text.replace(/(\d+ min )?[\d.]+ (ms|s|min)\b/g, "T"),
      ),
    notice: () => page.getByRole("status").innerText(),
    focused: () =>
      page.evaluate(() => `${document.activeElement.tagName} ${document.activeElement.textContent}`),
    find: (query) => page.getByLabel("Find by name, label or kind").fill(query),
    go: (view) => page.getByRole("link", { name: view }).click(),
    async lookUp(id) {
      await page.getByRole("link", { name: "Look up a key" }).click();
      await page.getByLabel("Event id, key or inventory").fill(id);
      await page.keyboard.press("Enter");
    },
    findings: () => textOf(page.locator(".finding")),
    pass: (ms = 2000) => page.clock.fastForward(ms),
    async signIn(key) {
      await page.getByLabel("API key or admin key").waitFor();
      await page.keyboard.type(key);
      await page.keyboard.press("Enter");
    },
    /** Keeps the page's requests to a route back until the returned function is called. */
    async holdBack(path) {
      const { open, opened } = gate();
      await page.route(`**/v1/${path}`, (route) => opened.then(() => route.continue()));
      return open;
    },
  };
}

/** One Worker and one browser for a whole file. */
export function useConsole() {
  const { api, site } = useApi();
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function open({ key = ADMIN_KEY, viewport = { width: 1200, height: 800 }, hash = "", before } = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const page = await browser.newPage({ viewport, permissions, locale: "en-GB", timezoneId: "UTC" });
    const [complaints, urls] = [[], []];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on(
      "console",
      (message) => message.text().startsWith("Failed to load") || complaints.push(message.text()),
    );
    page.on("request", (request) => urls.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      // A breach of the content security policy would be among these.
      expect([complaints, urls.filter((url) => !url.startsWith(api.url))]).toEqual([[], []]);
    });
    await page.clock.install();
    await before?.(page);
    const headers = (await page.goto(api.url + hash)).headers();
    const operator = operate(page);
    await operator.signIn(key);
    return { ...operator, headers, sent: (path) => urls.filter((url) => url.endsWith(`/v1/${path}`)).length };
  }

  const hold = (name, options) => site.locks().acquire(name, { ttl: "10min", ...options });
  return {
    api,
    site,
    open,
    hold,
    /** Adds a caller that waits until the test ends. */
    async queueOn(names) {
      const { waiters } = await site.locks().inspect(names[0]);
      const stop = new AbortController();
      const waiting = hold(names, { wait: "5min", signal: stop.signal }).catch(() => {});
      onTestFinished(() => {
        stop.abort();
        return waiting;
      });
      await untilWaiting(site.locks(), names[0], waiters + 1);
    },
    async holdMany(count, nameOf = (index) => `job:${index}`) {
      const locks = site.locks({ ttl: "10min" });
      for (const index of range(count)) await locks.acquire(nameOf(index));
    },
    count: (event) =>
      redisMetrics({ redis: site.client() }).onEvent({
        type: "released",
        kind: "lock",
        waitedMs: 0,
        ...event,
      }),
  };
}

export const isOnScreen = (locator) =>
  locator.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const middle = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && element.contains(middle);
  });
