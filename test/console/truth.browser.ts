import { expect, onTestFinished, test } from "vitest";
import { isOnScreen, PHONE, useConsole } from "../support/console.js";
import { answer, hang, unavailable } from "../support/faults.js";
import { range } from "../support/helpers.js";

const { api, site, open, hold, queueOn } = useConsole();

const TIME = /\d\d:\d\d:\d\d/.source;
const LONG_NAMES = range(100).map((index) => `seat:${String(index).padStart(2, "0")}:${"x".repeat(60)}`);

/** A large database whose search has ended, and finds nothing more. */
const amongMany = (page) =>
  page.route("**/locks/scan", (route) => route.fulfill({ json: { found: [], scannedKeys: 1_000_000 } }));

test("names that hold up their callers appear without the search, and until then it claims little", async () => {
  const { text, entries } = await open({ before: amongMany });
  await expect.poll(text).toMatch(new RegExp(`The search that began at ${TIME} found nothing`));
  expect(await text()).toContain("Held now at least 0");
  expect(await text()).not.toContain("Nothing is held");

  await api.ok("guards/claim", { key: "invoice:7", ttl: "10min" });
  for (const name of ["quiet", "refusing", "queued"]) await hold(name);
  await queueOn(["queued"]);
  await expect.poll(entries, { timeout: 15_000 }).toEqual([expect.stringMatching(/^queued 1\+ waiting/)]);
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
  await expect.poll(text).toContain(`Waiting now at least ${callers.length} `);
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

test("after a forced release, the waiter that takes over is not said to have held up callers", async () => {
  await hold("bystander");
  await hold("stock:42", { label: "hung" });
  const successor = hold("stock:42", { label: "successor", wait: "1min" });
  const { dialog, press, pass, entries } = await open();
  await expect.poll(() => site.command("ZCARD", "edgelock:stuck:{all}"), { timeout: 15_000 }).toBe(1);
  await site.locks().tryAcquire("stock:42");
  await pass();
  await press("Force-release stock:42");
  await press("Force-release", dialog);
  await successor;
  await pass();
  await expect
    .poll(entries, { timeout: 15_000 })
    .toEqual([expect.stringMatching(/^bystander/), expect.stringMatching(/^stock:42 lock successor/)]);

  async function afterRefusal() {
    await site.locks().tryAcquire("stock:42");
    return (await entries())[0];
  }
  await expect.poll(afterRefusal, { timeout: 20_000 }).toMatch(/^stock:42 held up callers lock successor/);
});

test("a load that keeps a caller waiting is marked, and so is a line behind a holder of its own process", async () => {
  await api.ok("guards/claim", { kind: "singleFlight", key: "prices", ttl: "10min" });
  const locks = site.locks({ wait: "5min", ttl: "10min" });
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const { signal } = stop;
  locks.singleFlight("prices", hang, { cacheFor: "1min", signal }).catch(() => {});
  for (const _ of range(6)) locks.withLock("hot", hang, { signal }).catch(() => {});
  const { entries } = await open({ before: amongMany });
  await expect
    .poll(entries, { timeout: 20_000 })
    .toEqual([expect.stringMatching(/^prices held up callers/), expect.stringMatching(/^hot 1\+ waiting/)]);
});

test("a spent quota is called that, without the plan's figures", async () => {
  site.harm(
    "*",
    answer(400, { error: "ERR max requests limit exceeded. Limit: 500000, Usage: 500001" }),
    Infinity,
  );
  const { text } = await open();
  await expect.poll(text).toContain("The database is over its quota");
  expect(await text()).not.toContain("500001");
});

test.for([
  ["#timings", "The timings could not be read"],
  ["#locks", "Not up to date"],
  ["#keys?id=evt_1", "The search could not go on"],
])("in an outage, %s gives the failure and claims nothing else", async ([hash, failure]) => {
  site.harm("*", unavailable, Infinity);
  const { text } = await open({ hash });
  await expect.poll(text, { timeout: 20_000 }).toContain(failure);
  expect(await text()).not.toMatch(/Loading…|Looking…|Searching|No record|Nothing/);
});
