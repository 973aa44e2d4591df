import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { inventory } from "edgelock/objects";
import { expect, test } from "vitest";
import { isOnScreen, PHONE, useConsole } from "../support/console.js";
import { hang } from "../support/faults.js";
import { range } from "../support/helpers.js";

const { api, site, open, hold, queueOn } = useConsole();

const TIME = /\d\d:\d\d:\d\d/.source;
const LONG_NAMES = range(100).map((index) => `seat:${String(index).padStart(2, "0")}:${"x".repeat(60)}`);

const post = (body) =>
  new Request("https://shop.example/", { method: "POST", body, headers: { "idempotency-key": "k1" } });

/** A large database whose search has ended, and finds nothing more. */
const amongMany = (page) =>
  page.route("**/locks/scan", (route) => route.fulfill({ json: { found: [], scannedKeys: 1_000_000 } }));

async function lookUp(kind, fields) {
  const operator = await open();
  await operator.go("Look up a key");
  await operator.page.getByRole("combobox").selectOption(kind);
  for (const [label, text] of Object.entries(fields))
    await operator.page.getByLabel(label, { exact: true }).fill(text);
  await operator.press("Look up");
  return { ...operator, result: () => operator.text(operator.page.locator(".finding")) };
}

test("names that hold up their callers appear without the search, and until then it claims little", async () => {
  const { text, entries } = await open({ before: amongMany });
  await expect.poll(text).toMatch(new RegExp(`The search that began at ${TIME} found nothing`));
  expect(await text()).toContain("Held now at least 0");
  expect(await text()).not.toContain("Nothing is held");

  await api.ok("guards/claim", { key: "invoice:7", ttl: "10min" });
  for (const name of ["quiet", "refusing", "queued"]) await hold(name);
  await queueOn(["queued"]);
  await expect.poll(entries, { timeout: 15_000 }).toEqual([expect.stringMatching(/^queued 1 waiting/)]);
  await site.locks().tryAcquire("refusing");
  await api.call("guards/claim", { key: "invoice:7" });
  await expect
    .poll(entries, { timeout: 15_000 })
    .toEqual(
      [/^invoice:7 held up callers/, /^refusing held up callers/, /^queued/].map((each) =>
        expect.stringMatching(each),
      ),
    );
});

test("in a small database, it says when nothing was held", async () => {
  const { text } = await open();
  await expect.poll(text).toMatch(new RegExp(`Nothing is held, and nobody is waiting, as of ${TIME}`));
});

test("a multi-lock whose names have not all been found is not said to be freed whole", async () => {
  await hold(LONG_NAMES);
  const { dialog, find, press, text, notice } = await open({ before: amongMany });
  await find(LONG_NAMES[4]);
  await press("Force-release");
  expect(await text(dialog)).toContain(
    "may be incomplete. It took 100 names together, and the search has found 1",
  );
  await press("Force-release", dialog);
  await expect.poll(notice).toContain("Up to 99 more names may still be locked");
});

test.for([PHONE, { width: 1200, height: 800 }])(
  "a multi-lock of 100 names is folded at $width px, has its warning in view, and is freed whole",
  async (viewport) => {
    await hold(LONG_NAMES);
    const { dialog, find, press, names, notice } = await open({ viewport });
    await expect.poll(names).toHaveLength(3);
    await press("and 97 more names");
    await expect.poll(names).toHaveLength(100);
    await press("Show fewer names");
    await find("seat:57");
    await expect.poll(async () => (await names())[0]).toContain("seat:57");
    await press("Force-release");
    expect(await isOnScreen(dialog.getByRole("heading"))).toBe(true);
    expect(await isOnScreen(dialog.getByText("all of them will be freed"))).toBe(true);
    await press("Force-release", dialog);
    await expect.poll(notice).toContain("and 99 other names");
    expect((await site.locks().list()).locks).toEqual([]);
  },
);

test.for([
  { held: [["a", "b", "c"]], callers: [..."aabbcc"].map((name) => [name]) },
  { held: ["a", "b", "c"], callers: [["a", "b", "c"]] },
])("counts each of $callers.length waiting callers once", async ({ held, callers }) => {
  for (const name of held) await hold(name);
  for (const names of callers) await queueOn(names);
  const { text } = await open();
  await expect.poll(text).toContain(`Waiting now ${callers.length} `);
});

test("names that differ only in the middle are told apart by a search and in the question", async () => {
  const [east, west] = ["east", "wést"].map((middle) => `${"a".repeat(80)}:${middle}:${"z".repeat(80)}`);
  for (const name of [east, west]) await hold(name);
  const { dialog, find, names, press, textOf } = await open();
  await find("WEST");
  await expect.poll(names).toEqual([expect.stringMatching(/^a+…a+:wést:z+…z+ /)]);
  await press("Force-release");
  expect(await textOf(dialog.getByRole("listitem"))).toEqual([west]);
});

test("a pause says since when, on a phone too", async () => {
  const { page, press } = await open({ viewport: PHONE });
  await press("Pause");
  expect(await isOnScreen(page.getByText(new RegExp(`^Paused since ${TIME}`)))).toBe(true);
});

test("a key that has been looked up is kept up to date, or said not to be", async () => {
  const { claim } = await api.ok("guards/claim", { key: "invoice:7", ttl: "10min" });
  const { page, pass, result } = await lookUp("once", { Key: "invoice:7" });
  await expect.poll(result).toContain("Running");
  await api.ok("guards/complete", { claim });
  await pass();
  await expect.poll(result).toContain("Done");
  await page.route("**/guards/peek", (route) => route.abort());
  await pass(10_000);
  await expect.poll(result).toContain("Not up to date since");
});

test("a record that a later run left while the question was open is not forgotten", async () => {
  const locks = site.locks();
  await locks.once("k", () => "old");
  const { dialog, press, notice } = await lookUp("once", { Key: "k" });
  await press("Forget");
  await locks.forget("k");
  await locks.once("k", () => "new");
  await press("Forget", dialog);
  await expect.poll(notice).toContain("Nothing was forgotten");
  expect(await locks.peek("k")).toMatchObject({ value: "new" });
});

test.for([
  ["shop:eu", "evt_1"],
  ["shop%3Aeu", "evt_1"],
  ["shop:eu", "shop%3Aeu:evt_1"],
  ["", " shop%3Aeu:evt_1 "],
])("finds a webhook by %j and %j, and names its endpoint", async ([name, id]) => {
  const options = {
    name: "shop:eu",
    verify: (body) => ({ event: JSON.parse(body) }),
    key: (event) => event.id,
  };
  await webhookGuard(site.locks(), options, () => new Response())(post('{"id":"evt_1"}'));
  const { page, dialog, press, result, text } = await lookUp("webhookGuard", {
    "Guard's name": name,
    "Event id": id,
  });
  await expect.poll(result).toContain("evt_1 webhook Endpoint shop:eu Done");
  await page.getByLabel("Guard's name").fill("other");
  await press("Forget");
  expect(await text(dialog)).toContain("evt_1 Endpoint shop:eu");
});

test("finds a request's claim by the name that the list shows", async () => {
  idempotencyGuard(site.locks(), { scope: () => "user_7", ttl: "10min" }, hang)(post("{}"));
  const listed = async () => (await site.locks().list({ kind: "request" })).locks[0]?.name;
  await expect.poll(listed).toBeDefined();
  const { result } = await lookUp("idempotencyGuard", { Key: await listed() });
  await expect.poll(result).toContain("Running");
});

test("looks up an inventory by its name", async () => {
  const seats = inventory(site.locks(), "gig", { stock: 10 });
  await seats.reserve("a", { units: 3 });
  await seats.confirm("a");
  await seats.reserve("b");
  const { page, press, result } = await lookUp("inventory", { Name: " gig " });
  await expect.poll(result).toBe("gig inventory Stock 10 Available 6 Reserved 1 Sold 3");
  await page.getByLabel("Name", { exact: true }).fill("other");
  await press("Look up");
  await expect.poll(result).toContain("No record");
});
