import { expect, test } from "vitest";
import { isOnScreen, PHONE, useConsole } from "../support/console.js";
import { addOtherKeys, gate, range } from "../support/helpers.js";

const { api, site, open, hold, holdMany, queueOn, count } = useConsole();

test("shows one entry a lock, with its kind and holders, and those with waiters first", async () => {
  await hold("pool", { limit: 9, permits: 2, label: "csv" });
  await hold("pool", { limit: 5, label: "pdf" });
  await hold(["b", "a"], { label: "transfer" });
  for (const label of ["r1", "r2", "r3"]) await hold("catalog", { mode: "read", label });
  await queueOn(["catalog"]);
  const { entries, text, page } = await open();
  const times = "held T T left Force-release";
  await expect
    .poll(entries)
    .toEqual([
      `catalog 1+ waiting read lock · 3 readers r1 ${times} r2 ${times} r3 ${times}`,
      `pool semaphore · 3 of 5 permits csv 2 permits ${times} pdf 1 permit ${times}`,
      `a b multi-lock transfer ${times}`,
    ]);
  expect(await text(page.locator(".summary"))).toContain("Held now 3 Waiting now at least 1");
});

test("follows locks as they come and go, and folds away a crowd of holders", async () => {
  const first = await hold("first");
  const { names, entries, pass, press, page } = await open();
  await expect.poll(names).toEqual(["first"]);
  await first.release();
  for (const _ of range(7)) await hold("crowd", { mode: "read" });
  await hold(["crowd", "other"], { mode: "read" });
  await pass();
  await expect.poll(names).toEqual(["crowd", "other"]);
  expect((await entries())[1]).toContain("together with crowd");
  await expect.poll(() => page.locator(".holder").count()).toBe(5 + 1);
  await press("Show all 8 holders");
  await expect.poll(() => page.locator(".holder").count()).toBe(8 + 1);
});

test("finds a lock by any part of its name or label, in any script", async () => {
  const sought = {
    "tenant:9:report": ["report", "Report", " REPORT ", "ｒｅｐｏｒｔ", "report tenant", "re\u200bport"],
    "caf\u00e9:1": ["cafe\u0301", "CAFÉ", "cafe"],
    "straße:2": ["STRASSE", "straẞe"],
    "οδοσήμανση:3": ["ΟΔΟΣ", "οδος"],
    "İzmir:ılık": ["izmir", "ILIK"],
    "注文:カート": ["注文", "ｶｰﾄ"],
    "주문:4": ["주문".normalize("NFD")],
    "a*[b]": ["*["],
  };
  for (const name of Object.keys(sought)) await hold(name);
  await hold("labelled", { label: "Ночной Отчёт" });
  const { find, names, text } = await open();
  for (const [name, queries] of Object.entries({ ...sought, labelled: ["отчёт"] })) {
    for (const query of queries) {
      await find("no such thing");
      await expect.poll(text).toContain("No name, label or kind matches");
      await find(query);
      await expect.poll(names, { message: query }).toEqual([name]);
    }
  }
});

test("marks a lock that is handed off, and lists waiters on a name that nobody holds", async () => {
  await (await hold("video")).handOff({ ttl: "10min" });
  await queueOn(["free", "video"]);
  const { entries } = await open();
  await expect
    .poll(entries)
    .toEqual([
      expect.stringMatching(/^video 1\+ waiting lock No label Handed off/),
      expect.stringMatching(/^free 1\+ waiting lock Nobody holds it/),
    ]);
});

test("searches 50,000 keys by itself, with progress, and then pays for one page a refresh", async () => {
  await addOtherKeys(site, 50);
  await holdMany(30);
  const rest = gate();
  const before = (page) =>
    page.route("**/locks/scan", async (route) => {
      if (route.request().postDataJSON().cursor) await rest.opened;
      await route.continue();
    });
  const { page, names, text, pass, press, sent } = await open({ before });
  await expect.poll(text).toMatch(/Searching the database: [1-9]\d?% of 50,030 keys/);
  expect(await page.getByRole("progressbar").count()).toBe(1);
  rest.open();
  await expect.poll(text, { timeout: 45_000 }).toContain("the last search of all 50,030 keys");
  expect(await names()).toEqual(range(30).map((index) => `job:${index}`));

  const [scans, asked] = [site.count("SCAN"), sent("locks/scan")];
  for (const refresh of [1, 2, 3]) {
    await Promise.all([page.waitForResponse("**/inspect-many"), pass()]);
    expect(sent("locks/scan") - asked).toBeGreaterThanOrEqual(refresh);
  }
  expect(site.count("SCAN") - scans).toBeLessThanOrEqual(sent("locks/scan") - asked);
  expect(await names()).toHaveLength(30);

  await hold("newcomer");
  await press("Search again now");
  await expect.poll(names, { timeout: 45_000 }).toContain("newcomer");
}, 120_000);

test("finds a whole name that the search has not reached", async () => {
  await hold("stock:42");
  const json = { found: [], cursor: "7", scannedKeys: 2_000_000, totalKeys: 100_000_000 };
  const { find, names, text, sent } = await open({
    before: (page) => page.route("**/locks/scan", (route) => route.fulfill({ json })),
  });
  await expect.poll(text).toContain("2% of 100,000,000 keys");
  await find(" stock:42 ");
  await expect.poll(names).toEqual(["stock:42"]);
  expect(sent("locks/scan"), "it has stopped hurrying").toBeLessThan(10);
});

test("with 500 locks, the last of them and the timings are both within reach", async () => {
  await holdMany(500);
  await count({ name: "job:1", heldMs: 40 });
  const { page, names, press, go, text } = await open();
  for (const _ of range(4)) await press("Show more");
  await expect.poll(names).toHaveLength(500);
  await page.locator(".entry").last().scrollIntoViewIfNeeded();
  expect(await isOnScreen(page.getByRole("link", { name: "Timings" }))).toBe(true);
  await go("Timings");
  await expect.poll(text).toContain("Groups in the last");
  await expect.poll(() => isOnScreen(page.getByRole("button", { name: "job" }))).toBe(true);
});

/** Holds `job:0` and so on, each a moment younger than `name`. */
async function copyLock(name, total) {
  const stored = await site.command("GET", `edgelock:lock:{${name}}`);
  // Nobody polls for a copy's waiters, so their next poll must not fall due.
  const record = stored.replace(/(?<=#\w{32}\d{16})\d{13}/g, Date.now() + 600_000);
  const token = Number(record.split(" ")[1]);
  const copyOf = (index) => [`edgelock:lock:{job:${index}}`, record.replaceAll(token, token + index + 1)];
  await site.command("MSET", ...range(total).flatMap(copyOf));
}

test("among more locks than it follows, it says so and keeps the oldest in sight", async () => {
  await hold("stuck");
  await copyLock("stuck", 2500);
  const { page, text, names, pass } = await open();
  await expect.poll(text).toContain("Only 2,000 names are followed");
  await expect.poll(text).not.toContain("Searching");
  for (const _ of range(3)) {
    const [request] = await Promise.all([page.waitForRequest("**/inspect-many"), pass()]);
    expect(request.postDataJSON().targets[0]).toEqual({ kind: "lock", name: "stuck" });
    expect((await names()).slice(0, 2)).toEqual(["stuck", "job:0"]);
    expect(await text()).toContain("Held now at least 2,000 ");
  }
});

test.for([PHONE, { width: 1200, height: 800 }])(
  "long text stays text, fits $width px, and can be read in full and copied",
  async (viewport) => {
    const name = `<img src=x onerror="alert(1)">${"w".repeat(700)}👩‍👩‍👧‍👦end`;
    const label = "W".repeat(250);
    await hold(name, { label });
    await count({ name, heldMs: 1 });
    const { page, press, go, dialog, headers, text, notice } = await open({ viewport });
    const overflow = () =>
      page.evaluate(() =>
        [...document.querySelectorAll("html, dialog")].some((each) => each.scrollWidth > each.clientWidth),
      );
    const shown = () => page.locator(".entry bdi").allTextContents();
    await expect
      .poll(shown)
      .toEqual([expect.stringMatching(/^<img.{28}…w+👩‍👩‍👧‍👦end$/u), expect.stringMatching(/^W{32}…W{14}$/)]);
    expect(await overflow()).toBe(false);
    await press("Copy");
    await expect.poll(notice).toContain("Copied");
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(name);
    await press("Show all");
    await press("Show all");
    await expect.poll(shown).toEqual([name, label]);
    await press("Force-release");
    await press("Show all", dialog);
    expect(await overflow()).toBe(false);
    await press("Cancel");
    await go("Timings");
    await expect.poll(text).toContain("Time waited");
    expect(await overflow()).toBe(false);
    expect(
      await page.evaluate(() => [document.images.length, localStorage.length, sessionStorage.length]),
    ).toEqual([0, 0, 0]);
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'(?!.*unsafe).*trusted-types/);
  },
);

test("among 3,000 locks, a label that is not followed is looked for, and never said to be absent", async () => {
  await hold("first");
  await copyLock("first", 3000);
  await hold("youngest", { label: "nightly report" });
  const { page, find, names, text, holdBack } = await open();
  await expect.poll(text).toContain("Only 2,000 names are followed");
  await expect.poll(text).not.toContain("Searching");
  await page.waitForResponse("**/inspect-many");
  const deliver = await holdBack("locks/scan");
  await find("nightly");
  await expect.poll(text).toContain("Looking…");
  const asked = await page.waitForRequest((request) => request.postDataJSON().pages === 10);
  expect(asked.postDataJSON(), "a new walk").not.toHaveProperty("cursor");
  expect(await text()).not.toContain("kind matches");
  deliver();
  await expect.poll(names, { timeout: 20_000 }).toEqual(["youngest"]);
  await find("weekly");
  await expect.poll(text, { timeout: 20_000 }).toContain("No name, label or kind matches");
});

test("the oldest hold leads to its lock, among 110 younger ones that have waiters", async () => {
  await hold("job");
  await hold("busy");
  await queueOn(["busy"]);
  await copyLock("busy", 110);
  const { page, names, go } = await open();
  await expect.poll(names).toHaveLength(100);
  expect(await names()).not.toContain("job");
  await go("Timings");
  await page.locator(".summary").getByRole("link").click();
  await expect.poll(async () => (await names())[0]).toBe("job");
});

test("finds locks by their kind", async () => {
  await hold("pool", { limit: 5 });
  await hold("plain");
  await api.ok("guards/claim", { kind: "webhook", name: "shop", key: "evt_1", ttl: "10min" });
  const { find, names } = await open();
  const sought = {
    webhook: "shop:evt_1",
    Semaphore: "pool",
    "webhook evt": "shop:evt_1",
    o: "pool shop:evt_1",
  };
  for (const [query, found] of Object.entries(sought)) {
    await find(query);
    await expect.poll(async () => (await names()).join(" "), { message: query }).toBe(found);
  }
});
