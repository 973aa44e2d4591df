import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../../tooling/browser.js";
import { startWorker } from "../../tooling/workerd.js";
import { API_KEY } from "../support/api.js";
import { setUp } from "../support/site.js";

test("a mounted console finds its API, with or without a trailing slash", async () => {
  const { site, locks } = await setUp();
  await locks.acquire("stock:42", { ttl: "5min" });
  const worker = await startWorker(new URL("fixtures/mounted.ts", import.meta.url), {
    bindings: { ...site.env, API_KEY },
  });
  onTestFinished(worker.close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  for (const end of ["", "/", "?from=mail#top"]) {
    await page.goto(`${worker.url}/teams/7/ops${end}`);
    await page.getByLabel("API key or admin key").fill(API_KEY);
    await page.keyboard.press("Enter");
    await expect.poll(() => page.locator("body").innerText()).toContain("stock:42");
  }
});
