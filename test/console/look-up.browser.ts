import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { inventory } from "edgelock/objects";
import { expect, test } from "vitest";
import { API_KEY } from "../support/api.js";
import { PHONE, useConsole } from "../support/console.js";
import { hang } from "../support/faults.js";
import { addOtherKeys, gate, range } from "../support/helpers.js";

const { api, site, open } = useConsole();

const post = (body) =>
  new Request("https://shop.example/", { method: "POST", body, headers: { "idempotency-key": "k1" } });

function deliver(name, id, handler = () => new Response("ok")) {
  const options = {
    name,
    verify: (body) => ({ event: JSON.parse(body) }),
    key: (event) => event.id,
    ttl: "10min",
  };
  return webhookGuard(site.locks(), options, handler)(post(JSON.stringify({ id })));
}

async function lookUp(id, options) {
  const operator = await open(options);
  await operator.lookUp(id);
  return { ...operator, result: async () => (await operator.findings()).join(" | ") };
}

test("says when a handled event ran, and rounds the time left fairly", async () => {
  await deliver("stripe", "evt_1");
  const { token } = await site.locks().peek("evt_1", { kind: "webhook", name: "stripe" });
  const [, day, month, year, time] = new Date(token / 1000).toUTCString().split(" ");
  const { result } = await lookUp("evt_1");
  await expect
    .poll(result)
    .toMatch(new RegExp(`Done. It ran on ${Number(day)} ${month}t? ${year}, ${time} UTC,`));
  expect(await result()).toContain("remembered for another 4 days.");
});

test("one box finds an id under every kind and endpoint, and sets apart the keys that only contain it", async () => {
  const locks = site.locks();
  for (const name of ["stripe", "connect"]) await deliver(name, "evt_1");
  await deliver("stripe", "evt_12");
  await locks.once("evt_1", () => 1);
  await locks.singleFlight("evt_1", () => 2, { cacheFor: "1h" });
  await locks.once(["charge", "evt_1"], () => 3);
  const { page, textOf } = await lookUp("evt_1");
  const titles = () => textOf(page.locator(".finding .title, .finding.hint"));
  await expect.poll(titles).toHaveLength(6);
  const all = await titles();
  expect(all.slice(0, 4).sort()).toEqual([
    "evt_1 once",
    "evt_1 singleFlight",
    "evt_1 webhook · connect",
    "evt_1 webhook · stripe",
  ]);
  expect(all.slice(4)).toEqual([expect.stringContaining("other keys"), 'charge:["evt_1"] once']);
});

test.for([
  ["stripe", "evt_1", "Stripe:evt_1"],
  ["stripe", "evt_1", " Stripe evt_1 "],
  ["shop:eu", "evt_1", "shop:eu:evt_1"],
  ["shop:eu", "evt_1", "shop%3Aeu:evt_1"],
  ["shopify", "gid://shop/1", "gid://shop/1"],
  ["shopify", "gid://shop/1?a=b#c&d %", "gid://shop/1?a=b#c&d %"],
])("finds %j's event %j by %j, and forgets it", async ([name, id, typed]) => {
  await deliver(name, id);
  const { dialog, press, result, text, notice } = await lookUp(typed);
  await expect.poll(result).toContain("Done");
  expect((await result()).split(" Done")[0]).toBe(`${id} webhook · ${name}`);
  await press("Forget");
  expect(await text(dialog)).toContain(`${id} Endpoint ${name}`);
  await press("Forget", dialog);
  await expect.poll(notice).toContain("Forgot");
  expect(await site.locks().peek(id, { kind: "webhook", name })).toEqual({ status: "absent" });
});

test("in a large database it says how far it has looked, and says no only at the end", async () => {
  await addOtherKeys(site, 30);
  const rest = gate();
  const before = (page) =>
    page.route("**/guards/search", async (route) => {
      if (route.request().postDataJSON().cursor) await rest.opened;
      await route.continue();
    });
  const { text } = await lookUp("evt_1", { before });
  await expect.poll(text).toMatch(/Searching the database: [1-9]\d?% of 30,000 keys. Nothing found so far/);
  expect(await text()).not.toContain("No record");
  rest.open();
  await expect.poll(text, { timeout: 45_000 }).toContain("No record");
});

test("an event that failed is not passed off as one that never came, and appears once it is handled", async () => {
  await deliver("stripe", "evt_1", () => new Response("", { status: 500 }));
  const { pass, result } = await lookUp("evt_1");
  await expect.poll(result).toMatch(/^No record .* failed leaves no record, and neither does .* expired/);
  await deliver("stripe", "evt_1");
  await pass(10_000);
  await expect.poll(result).toMatch(/^evt_1 webhook · stripe Done/);
});

test("forgetting an event says that its steps keep records of their own, and those are within reach", async () => {
  await deliver("stripe", "evt_1", async () =>
    Response.json(await site.locks().once("charge:evt_1", () => 1)),
  );
  const { dialog, press, result, text } = await lookUp("evt_1");
  await expect.poll(result).toMatch(/^evt_1 webhook · stripe Done.* charge:evt_1 once Done/);
  await press("Forget");
  expect(await text(dialog)).toMatch(/its steps, .* keep records of their own, and are skipped/);
  await press("Forget", dialog);
  await expect.poll(result).toMatch(/^evt_1 webhook · stripe No record.* charge:evt_1 once Done/);
});

test.for([
  ["<b>café</b> ✓", "Body <b>café</b> ✓"],
  [new Uint8Array([255, 0]), "Body Not text. In base64: /wA="],
])("shows a stored response as text where it is text, case %#", async ([body, shown]) => {
  await deliver("stripe", "evt_1", () => new Response(body, { status: 202 }));
  const { result } = await lookUp("evt_1");
  await expect.poll(result).toContain(shown);
  expect(await result()).toContain("Status 202");
});

test("the API key is told why it sees no response", async () => {
  await deliver("stripe", "evt_1", () => new Response("secret"));
  const { result } = await lookUp("evt_1", { key: API_KEY });
  await expect.poll(result).toContain("Only the admin key is shown");
  expect(await result()).not.toContain("secret");
});

test("the look-up is kept in the address, through other views, Back and a new tab", async () => {
  for (const key of ["a b&c", "other"]) await site.locks().once(key, () => 1);
  const { page, go, result, lookUp: again } = await lookUp("a b&c");
  const typed = () => page.getByLabel("Event id, key or inventory").inputValue();
  await go("Locks");
  await page.getByRole("heading", { name: "Locks and running claims" }).waitFor();
  await go("Look up a key");
  await expect.poll(result).toMatch(/^a b&c once Done/);
  await again("other");
  await expect.poll(result).toMatch(/^other once Done/);
  await page.goBack();
  await expect.poll(typed).toBe("a b&c");
  const colleague = await open({ hash: `/${new URL(page.url()).hash}` });
  await expect.poll(colleague.findings).toEqual([expect.stringMatching(/^a b&c once Done/)]);
});

test("finds a request by its key and scope, which stays out of the address", async () => {
  await idempotencyGuard(
    site.locks(),
    { scope: () => "user_7", name: "pay" },
    () => new Response("paid"),
  )(post("{}"));
  const { page, dialog, go, press, result, notice } = await lookUp("k1");
  await expect.poll(result).toContain("found only with its exact scope");
  await page.getByText("also needs its scope").click();
  await page.getByLabel("Scope").fill(" user_7 ");
  await page.getByLabel("Guard's name").fill("pay");
  await press("Look up");
  await go("Timings");
  await page.getByRole("heading", { name: "Groups in" }).waitFor();
  await go("Look up a key");
  await expect.poll(result).toMatch(/request Done.* Body paid/);
  expect(page.url()).not.toContain("user_7");
  await press("Forget");
  await press("Forget", dialog);
  await expect.poll(notice).toContain("Forgot");
});

test("finds a request's claim by the name that the list shows", async () => {
  idempotencyGuard(site.locks(), { scope: () => "user_7", ttl: "10min" }, hang)(post("{}"));
  const listed = async () => (await site.locks().list({ kind: "request" })).locks[0]?.name;
  await expect.poll(listed).toBeDefined();
  const { result } = await lookUp(await listed());
  await expect.poll(result).toContain("Running");
});

test("finds a running webhook by its event id, and frees it", async () => {
  deliver("shop:eu", "evt_1", hang);
  await expect
    .poll(() => site.locks().peek("evt_1", { kind: "webhook", name: "shop:eu" }))
    .toMatchObject({ status: "running" });
  const { dialog, press, text } = await lookUp("evt_1");
  await press("Force-release");
  expect(await text(dialog)).toContain("Endpoint shop:eu");
  await press("Force-release", dialog);
  await expect.poll(text).toContain("No record");
});

test.for([
  ["invoice:7", " invoice:7 "],
  [["search", "a b"], '["search", "a b"]'],
  ['["text"]', '["text"]'],
])("looks up the key %j, and forgets it", async ([key, typed]) => {
  await site.locks().once(key, () => ({ total: 12 }));
  const { dialog, press, result, notice } = await lookUp(typed);
  await expect.poll(result).toMatch(/Done. .* Value \{"total":12\}/);
  await press("Forget");
  await press("Forget", dialog);
  await expect.poll(notice).toContain("Forgot");
  await expect.poll(result).toContain("No record");
  expect(await site.locks().peek(key)).toEqual({ status: "absent" });
});

test("a key that has been looked up is kept up to date, or said not to be", async () => {
  const { claim } = await api.ok("guards/claim", { key: "invoice:7", ttl: "10min" });
  const { page, pass, result } = await lookUp("invoice:7");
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
  const { dialog, press, notice } = await lookUp("k");
  await press("Forget");
  await locks.forget("k");
  await locks.once("k", () => "new");
  await press("Forget", dialog);
  await expect.poll(notice).toContain("Nothing was forgotten");
  expect(await locks.peek("k")).toMatchObject({ value: "new" });
});

test("looks up an inventory by its name", async () => {
  const seats = inventory(site.locks(), "gig", { stock: 10 });
  await seats.reserve("a", { units: 3 });
  await seats.confirm("a");
  await seats.reserve("b");
  const { result, lookUp: again } = await lookUp(" gig ");
  await expect.poll(result).toBe("gig inventory Stock 10 Available 6 Reserved 1 Sold 3");
  await again("other");
  await expect.poll(result).toContain("No record");
});

test.for([
  [{ stock: 10 }, "Stock 15 Available 13"],
  [{}, "Stock 5 Available 3"],
])("the stock of an inventory with %j includes what was added", async ([options, levels]) => {
  const credits = inventory(site.locks(), "credits", options);
  await credits.add("top-up", 5);
  await credits.reserve("a", { units: 2 });
  const { result } = await lookUp("credits");
  await expect.poll(result).toBe(`credits inventory ${levels} Reserved 2 Sold 0`);
});

test("on a phone, many long matches fit, and it says that there are more", async () => {
  for (const index of range(12))
    await deliver(`${index}${"w".repeat(100)}`, "7", () => new Response("W".repeat(300)));
  const { page, findings, text } = await lookUp("7", { viewport: PHONE });
  await expect.poll(findings).toEqual(range(10).map(() => expect.stringContaining("Done")));
  expect(await text()).toContain("More keys match");
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.width);
});
