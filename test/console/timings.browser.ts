import { expect, test } from "vitest";
import { useConsole } from "../support/console.js";

const { site, open, count, hold } = useConsole();

async function openTimings() {
  const operator = await open();
  await operator.go("Timings");
  const { page, textOf } = operator;
  return { ...operator, rows: () => textOf(page.getByRole("table").first().locator("tbody tr")) };
}

test("says how to start counting", async () => {
  const { text } = await openTimings();
  await expect.poll(text).toContain("Set METRICS");
  expect(await text()).toContain("Lost, last 5 min –");
});

test("ranks groups by their failures, then by how slow they are", async () => {
  await count({ name: "cart:1", heldMs: 40 });
  await count({ name: "slow:1", heldMs: 9000, waitedMs: 4000 });
  await count({ name: "stock:1", heldMs: 40 });
  await count({ type: "busy", name: "stock:1", waitedMs: 1 });
  await count({ type: "lost", name: "video:1", heldMs: 40, token: 1, ref: "a", reason: "lapsed" });
  const { rows, text } = await openTimings();
  await expect
    .poll(rows)
    .toEqual([
      expect.stringMatching(/^video .* 0 1 0 0$/),
      expect.stringMatching(/^stock .* 1 0 0 0$/),
      expect.stringMatching(/^slow 0\.00\d+ 4\.1 s 4\.1 s 8\.3 s 8\.3 s 0 0 0 0$/),
      expect.stringMatching(/^cart /),
    ]);
  expect(await text()).toContain("Busy, last 5 min 1 Lost, last 5 min 1");
});

test("charts the last hour or day of all groups or one", async () => {
  await count({ name: "cart:1", heldMs: 40 });
  await count({ name: "slow:1", heldMs: 9000 });
  const { page, press, text } = await openTimings();
  const chart = page.getByRole("img", { name: "Time held" });
  const peak = () => chart.getAttribute("aria-label");
  const steps = () => page.locator("details tbody tr").count();
  await expect.poll(peak).toBe("Time held, at most 8.3 s");
  const paths = await chart
    .locator("path.main")
    .evaluateAll((all) => all.map((path) => path.getAttribute("d")));
  expect(paths.join(), "the peak is at the top right").toMatch(/[ML]5[89] 0\.0/);
  expect(await steps()).toBe(60);
  await chart.hover({ position: { x: 5, y: 20 } });
  await expect.poll(text).toContain("Hold p99 –");

  await press("cart");
  await expect.poll(peak).toBe("Time held, at most 42 ms");
  await press("Last day");
  await expect.poll(steps).toBe(24);
  const DAY_AND_HOUR = /(Mon|Tue|Wed|Thu|Fri|Sat|Sun),? \d\d:00/.source;
  expect(await text(page.locator(".axis").last())).toMatch(new RegExp(`^(${DAY_AND_HOUR} ?){3}$`));
  expect(await text()).toMatch(new RegExp(`for the hour from ${DAY_AND_HOUR}`));
});

test("the charts are read with the table, so the two agree", async () => {
  await count({ name: "cart:1", heldMs: 40 });
  const { page, pass, rows } = await openTimings();
  const peak = () => page.getByRole("img", { name: "Time held" }).getAttribute("aria-label");
  await expect.poll(peak).toBe("Time held, at most 42 ms");
  const asked = [];
  page.on("request", (request) => request.url().endsWith("/series") && asked.push(request));
  await count({ name: "cart:1", heldMs: 900 });
  await pass(10_000);
  await expect.poll(rows).toEqual([expect.stringContaining("837 ms")]);
  await expect.poll(peak).toBe("Time held, at most 837 ms");
  expect(
    asked.map((request) => request.postDataJSON().steps),
    "only the end is read again",
  ).toContain(2);
  expect(asked.filter((request) => !request.postDataJSON().steps)).toEqual([]);
  expect(await page.locator("details tbody tr").count()).toBe(60);
});

test("an operator's own releases do not outrank a slow group, however long the holds were", async () => {
  const operator = site.locks({ onEvent: count });
  for (const name of ["a:1", "b:1"]) await operator.forceRelease(name, { token: (await hold(name)).token });
  await count({ type: "forced", name: "stuck:1", heldMs: 600_000, token: 1 });
  await count({ type: "lost", name: "noticed:1", heldMs: 600_000, token: 2, ref: "a", reason: "forced" });
  for (const heldMs of [40, 40]) await count({ name: "stuck:2", heldMs });
  await count({ name: "slow:1", heldMs: 9000 });
  const { rows, text } = await openTimings();
  await expect.poll(rows).toHaveLength(5);
  const [first, second] = await rows();
  expect(first).toMatch(/^slow /);
  expect(second, "busy, lost, forced and errors").toMatch(/^stuck .* 0 0 1 0$/);
  expect(await text()).toContain("Lost, last 5 min 0");
});

test("after a reset, the picker has the present groups, and lets go of one that has gone", async () => {
  await count({ name: "old:1", heldMs: 40 });
  const { page, pass } = await openTimings();
  const picker = page.getByLabel("Group of names");
  await picker.selectOption("old");
  await site.command("DEL", "edgelock:metrics:{all}");
  await count({ name: "new:1", heldMs: 9000 });
  await pass(10_000);
  await expect.poll(() => picker.locator("option").allTextContents()).toEqual(["All groups", "new"]);
  expect(await picker.inputValue()).toBe("All groups");
  await page.getByRole("img", { name: "Time held, at most 8.3 s" }).waitFor();
});

test("long holds are told apart and ranked, and a time past every bucket is said to be over a bound", async () => {
  await count({ name: "minute:1", heldMs: 61_000 });
  for (const minutes of [6, 30, 56]) await count({ name: "growing:1", heldMs: minutes * 60_000 });
  await count({ name: "days:1", heldMs: 3 * 86_400_000 });
  const { rows } = await openTimings();
  await expect
    .poll(async () => (await rows()).sort())
    .toEqual([
      expect.stringMatching(/^days .* over 30 h over /),
      expect.stringMatching(/^growing .* 33 min \d+ s 47 min /),
      expect.stringMatching(/^minute .* 1 min 9 s 1 min 9 s /),
    ]);
  expect((await rows()).map((row) => row.split(" ")[0])).toEqual(["days", "growing", "minute"]);
});

test("waits that rise from 11 to 29 s show as a rise", async () => {
  const waits = { a: 11_000, b: 20_000, c: 29_000 };
  for (const [name, waitedMs] of Object.entries(waits)) await count({ name, waitedMs, heldMs: 0 });
  const { rows } = await openTimings();
  await expect
    .poll(async () => (await rows()).map((row) => row.match(/\d+ s/)[0]))
    .toEqual(["25 s", "19 s", "11 s"]);
});
