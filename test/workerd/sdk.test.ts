import { afterAll, beforeAll, expect, test } from "vitest";
import { startWorker } from "../../tooling/workerd.js";
import { holdersOf, range, untilFree, untilWaiting } from "../support/helpers.js";
import { openSite } from "../support/site.js";
import { requestToReset } from "../support/sockets.js";

let site;
let worker;
let locks;
const get = async (path) => (await fetch(worker.url + path)).json();

beforeAll(async () => {
  site = await openSite();
  locks = site.locks();
  worker = await startWorker(new URL("fixtures/sdk.ts", import.meta.url), { bindings: site.env });
});
afterAll(() => Promise.all([worker.close(), site.close()]));

test("locks, checkpoints and re-enters with only the nodejs_als flag", async () => {
  const [outer, inner] = await get("/nested");
  expect(inner).toBe(outer);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("`await using` releases", async () => {
  expect(await get("/using")).toBe(true);
  expect(await holdersOf(locks, "a")).toEqual([]);
});

test("a section whose client disconnects still ends and releases, with no `waitUntil` passed", async () => {
  const reset = requestToReset(`${worker.url}/work?ms=4000`);
  await expect.poll(() => holdersOf(locks, "a")).toHaveLength(1);
  reset();
  await untilFree(locks, "a");
});

test("a request finishes when another that shares its client is cancelled", async () => {
  const holder = await locks.acquire("a");
  const reset = requestToReset(`${worker.url}/work?ms=10`);
  await untilWaiting(locks, "a", 1);
  const second = get("/work?ms=10");
  await untilWaiting(locks, "a", 2);
  reset();
  await holder.release();
  expect(await second).toBe("done");
});

test("concurrent requests, each with a group of transactions on one key, count every charge once", async () => {
  const answers = await Promise.all(range(6).map(() => get("/charges")));
  const totals = answers.flat().map(({ value }) => value);
  expect(totals.sort((a, b) => a - b)).toEqual(range(120).map((index) => index + 1));
});

test.each(["/webhook", "/order"])(
  "the handler of %s finishes and is remembered when its sender disconnects",
  async (path) => {
    const request = { method: "POST", headers: { "idempotency-key": "k1" }, body: "{}" };
    const claims = site.count("claim");
    const reset = requestToReset(worker.url + path, request);
    await expect.poll(() => site.count("claim")).toBe(claims + 1);
    reset();
    await expect
      .poll(async () => (await fetch(worker.url + path, request)).headers.get("idempotent-replayed"))
      .toBe("true");
  },
);
