import { expect, test } from "vitest";
import { ADMIN_KEY, API_KEY } from "../support/api.js";
import { isOnScreen, PHONE, useConsole } from "../support/console.js";
import { hang, unavailable } from "../support/faults.js";

const { site, open, hold, holdMany, count } = useConsole();

test.for([
  ["wrong", "not this Worker's key"],
  ["ключ", "not plain ASCII"],
])("the key %s shows nothing but why", async ([key, reason]) => {
  await hold("stock:42");
  const { text } = await open({ key });
  await expect.poll(text).toContain(reason);
  expect(await text()).not.toContain("stock:42");
});

test("shows which key is signed in, even while Redis is down", async () => {
  site.harm("*", unavailable, Infinity);
  const { page, text, press, signIn } = await open({ key: ` ${API_KEY} ` });
  const header = () => text(page.getByRole("banner"));
  await expect.poll(header).toMatch(/API key.*Not up to date/);
  await press("Sign out");
  await signIn(ADMIN_KEY);
  await expect.poll(header).toContain("Admin key");
});

test("when the Worker's key changes, it goes back to the sign-in with the reason, and stops asking", async () => {
  const { page, text, pass, sent, signIn } = await open();
  await expect.poll(text).toContain("Nothing is held");
  // To the Worker, the page's key is now one that it does not know.
  await page.route("**/v1/**", (route) =>
    route.continue({ headers: { ...route.request().headers(), authorization: "Bearer outdated" } }),
  );
  await pass();
  await expect.poll(text).toContain("You were signed out. That is not this Worker's key.");
  const asked = sent("locks/scan");
  await pass(60_000);
  await signIn("wrong");
  await expect.poll(text).not.toContain("signed out");
  expect(sent("locks/scan")).toBe(asked);
});

test("when Redis hangs, the rows are marked as stale within 5 s", async () => {
  await hold("stock:42");
  const { page, names, text, pass } = await open();
  await expect.poll(text).toContain("Live");
  site.harm("*", hang, Infinity);
  await pass(5000);
  // These words are not those of a request that has failed, which takes longer.
  await expect.poll(text).toMatch(/Stale.*Not up to date since \d.*Waiting for the Worker and Redis/);
  expect([await names(), await page.locator("main.stale").count()]).toEqual([["stock:42"], 1]);
});

test("the loss of Redis is seen from far down a long list, and so is its return", async () => {
  await holdMany(60);
  const { page, text, pass, button } = await open();
  await button("Force-release job:59").scrollIntoViewIfNeeded();
  site.harm("*", unavailable, Infinity);
  await pass();
  await expect.poll(text).toContain("Not up to date");
  expect(await isOnScreen(page.getByRole("alert"))).toBe(true);
  site.heal();
  await pass(3000);
  await expect.poll(text).not.toContain("Not up to date");
});

test("a paused page and a hidden tab make no requests", async () => {
  const { page, text, press, pass, sent, go, names } = await open();
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const ways = [
    ["paused", () => press("Pause"), () => press("Resume")],
    ["hidden", () => setHidden(true), () => setHidden(false)],
  ];
  await expect.poll(text).toContain("Nothing is held");
  for (const [name, stop, start] of ways) {
    await stop();
    await go("Look up a key");
    await go("Locks");
    const asked = sent("locks/scan") + sent("metrics/recent");
    await pass(60_000);
    await hold(name);
    expect(await names()).not.toContain(name);
    expect(sent("locks/scan") + sent("metrics/recent")).toBe(asked);
    await start();
    await expect.poll(names).toContain(name);
  }
});

test("the keyboard's focus always lands somewhere sensible", async () => {
  await hold("stock:42");
  const { page, focused, names, press } = await open();
  const type = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await expect.poll(names).toEqual(["stock:42"]);
  expect(await focused()).toBe("H2 Locks and running claims");
  await type("Tab", "Tab");
  for (const leave of ["Escape", "Enter"]) {
    await type("Enter");
    await expect.poll(focused).toBe("BUTTON Cancel");
    await type(leave);
    await expect.poll(() => page.locator("dialog").count()).toBe(0);
    expect(await focused()).toBe("BUTTON Force-release");
  }
  await type("Enter");
  await expect.poll(focused).toBe("BUTTON Cancel");
  await type("Tab", "Enter");
  await expect.poll(names).toEqual([]);
  await expect.poll(focused).toBe("H2 Locks and running claims");
  await press("Sign out");
  await expect.poll(focused).toBe("INPUT ");
});

test("on a phone, every control is at least 44 px each way", async () => {
  await hold("x".repeat(100));
  await count({ name: "a", heldMs: 1 });
  const { page, press, go, text } = await open({ key: API_KEY, viewport: PHONE });
  async function expectLargeControlsBeside(words) {
    await expect.poll(text).toContain(words);
    const sizes = await page
      .locator(":is(button, input, select, a, summary):visible")
      .evaluateAll((controls) => controls.map((each) => Math.min(each.offsetWidth, each.offsetHeight)));
    expect(Math.min(...sizes)).toBe(44);
  }
  await press("Force-release");
  await expectLargeControlsBeside("Cancel");
  await press("Cancel");
  await go("Timings");
  await expectLargeControlsBeside("Time waited");
  await go("Look up a key");
  await expectLargeControlsBeside("Event id");
  await press("Sign out");
  await expectLargeControlsBeside("Sign in");
});
