import { webhookGuard } from "edgelock/http";
import { expect, test } from "vitest";
import { ADMIN_KEY, API_KEY } from "../support/api.js";
import { isOnScreen, useConsole } from "../support/console.js";
import { hang } from "../support/faults.js";
import { dropNames, holdersOf } from "../support/helpers.js";

const { site, open, hold, holdMany } = useConsole();

const holderCounts = (...names) =>
  Promise.all(names.map(async (name) => (await holdersOf(site.locks(), name)).length));

function hangWebhook(id) {
  const options = {
    name: "shop:eu",
    verify: (body) => ({ event: JSON.parse(body) }),
    key: (event) => event.id,
    ttl: "10min",
  };
  const body = JSON.stringify({ id });
  webhookGuard(site.locks(), options, hang)(new Request("https://shop.example/", { method: "POST", body }));
  return expect
    .poll(() => site.locks().peek(id, { kind: "webhook", name: "shop:eu" }))
    .toMatchObject({ status: "running" });
}

test("asks first, and needs the admin key", async () => {
  await hold("stock:42");
  const { dialog, press, text, names } = await open({ key: API_KEY });
  await press("Force-release");
  await press("Cancel");
  await press("Force-release");
  await dialog.getByLabel("Admin key").fill(API_KEY);
  await press("Force-release", dialog);
  await expect.poll(() => text(dialog)).toContain("ADMIN_KEY");
  expect(await holderCounts("stock:42")).toEqual([1]);

  await dialog.getByLabel("Admin key").fill(` ${ADMIN_KEY} `);
  await press("Force-release", dialog);
  await expect.poll(text).toContain("Nothing is held");
  expect([await names(), await holderCounts("stock:42")]).toEqual([[], [0]]);
});

test("a holder that took over while the question was open is not released", async () => {
  const first = await hold("stock:42");
  const { dialog, press, text, pass, notice } = await open();
  await press("Force-release");
  await first.release();
  const successor = await hold("stock:42", { label: "successor" });
  await pass();
  await expect.poll(text).toContain("successor");
  await press("Force-release", dialog);
  await expect.poll(notice).toContain("had already gone");
  await successor.checkpoint();
});

test.for([{ unlisted: [] }, { unlisted: ["a", "b", "c"] }])(
  "lists and frees all the names of a multi-lock, when the records of $unlisted do not list them",
  async ({ unlisted }) => {
    await hold(["a", "b", "c"]);
    for (const name of unlisted) await dropNames(site, name);
    const { dialog, press, find, textOf, notice } = await open();
    await find("b");
    await press("Force-release");
    await expect.poll(() => textOf(dialog.getByRole("listitem"))).toEqual(["a", "b", "c"]);
    await press("Force-release", dialog);
    await expect.poll(notice).toContain("Released a and 2 other names");
    expect(await holderCounts("a", "b", "c")).toEqual([0, 0, 0]);
  },
);

test("a double click sends one request, which can no longer be cancelled, and the message is true", async () => {
  await hold("stock:42");
  const { page, dialog, press, button, holdBack, text, notice, sent } = await open();
  const deliver = await holdBack("locks/force-release");
  await press("Force-release");
  await button("Force-release", dialog).dblclick();
  await expect.poll(() => text(dialog)).toContain("can no longer be cancelled");
  expect(await button("Cancel").isDisabled()).toBe(true);
  for (const key of ["Enter", "Escape", "Escape"]) await page.keyboard.press(key);
  expect(await dialog.isVisible()).toBe(true);
  deliver();
  await expect.poll(notice).toContain("Released stock:42.");
  expect(sent("locks/force-release")).toBe(1);
});

test("a request whose answer is lost is not said to have failed", async () => {
  await hold("stock:42");
  const { page, dialog, press, text, names } = await open();
  await page.route("**/force-release", (route) => route.fetch().then(() => route.abort()));
  await press("Force-release");
  await press("Force-release", dialog);
  await expect.poll(() => text(dialog)).toContain("may still have gone through");
  await expect.poll(names).toEqual([]);
});

test("the outcome is seen from far down a long list, which stays where it was", async () => {
  await holdMany(60);
  const { page, dialog, press, notice, names } = await open();
  await press("Force-release job:50");
  await press("Force-release", dialog);
  await expect.poll(notice).toContain("Released job:50");
  await expect.poll(names).toHaveLength(59);
  expect(await isOnScreen(page.locator(".notice"))).toBe(true);
  expect(await isOnScreen(page.getByRole("heading", { name: "job:49" }))).toBe(true);
});

test("lists the claims of a once and a webhook that hang, and frees them", async () => {
  site.locks().once("invoice:7", hang, { ttl: "10min", label: "billing" });
  await expect.poll(() => site.locks().peek("invoice:7")).toMatchObject({ status: "running" });
  await hangWebhook("evt_1");
  const { dialog, press, entries } = await open();
  await expect
    .poll(entries)
    .toEqual([
      expect.stringMatching(/^invoice:7 once claim billing/),
      expect.stringMatching(/^shop%3Aeu:evt_1 webhook claim/),
    ]);
  for (const left of [1, 0]) {
    await press("Force-release");
    await press("Force-release", dialog);
    await expect.poll(entries).toHaveLength(left);
  }
  expect(await site.locks().once("invoice:7", () => "again")).toMatchObject({ value: "again" });
});
