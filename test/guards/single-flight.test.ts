import { expect, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { hang, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { BUSY, failure, gate, invalid, range, sleep, until } from "../support/helpers.js";

async function setUpCache() {
  const { site, locks } = await setUpSimulated();
  const get = (load, options) => locks.singleFlight("k", load, { cacheFor: "1min", ...options });
  const untilLoading = () => until(() => expect(site.events).toHaveLength(1));
  return { site, locks, get, untilLoading };
}

test("one load serves a stampede, and a hit is one request", async () => {
  const { site, get } = await setUpCache();
  const load = vi.fn(() => sleep(300, { price: 5 }));
  expect(await Promise.all(range(50).map(() => get(load)))).toEqual(Array(50).fill({ price: 5 }));
  const requests = site.requests.length;
  await get(load);
  expect(site.requests).toHaveLength(requests + 1);
  expect(load).toHaveBeenCalledOnce();
});

test("a value is loaded again after `cacheFor`", async () => {
  const { get } = await setUpCache();
  await get(() => "v1", { cacheFor: "100ms" });
  await sleep(150);
  expect(await get(() => "v2")).toBe("v2");
  expect(await get(() => "v3")).toBe("v2");
});

test.each([
  ["dies", hang],
  ["throws", () => sleep(300).then(() => JSON.parse("{"))],
])("if the loader %s, one waiter takes over", async (_, firstLoad) => {
  const { get, untilLoading } = await setUpCache();
  get(firstLoad, { ttl: "1s", heartbeat: false }).catch(() => {});
  await untilLoading();
  const load = vi.fn(() => "v1");
  expect(await Promise.all(range(10).map(() => get(load)))).toEqual(Array(10).fill("v1"));
  expect(load).toHaveBeenCalledOnce();
});

test("a waiter whose wait runs out is told busy", async () => {
  const { get, untilLoading } = await setUpCache();
  get(hang, { heartbeat: false });
  await untilLoading();
  expect(await failure(get(expect.unreachable, { wait: 50 }))).toMatchObject(BUSY);
});

test.each([
  ["a live claim", () => {}],
  ["a record that has expired since", (site) => site.command("FLUSHALL")],
])("a fill that began before `invalidate` is not stored, with %s", async (_, afterwards) => {
  const { site, locks, get, untilLoading } = await setUpCache();
  const fill = gate();
  const first = get(() => fill.opened);
  await untilLoading();
  await locks.invalidate("k");
  await afterwards(site);
  fill.open("v1");
  expect(await first).toBe("v1");
  expect(site.events).not.toContainEqual(expect.objectContaining({ reason: "forced" }));
  expect(await get(() => "v2", { wait: 0 })).toBe("v2");
});

test("a late copy of a fill does not bring an invalidated value back", async () => {
  const { site, locks, get } = await setUpCache();
  const late = holdBack(loseReply);
  site.harm("complete", late);
  await get(() => "v1");
  await locks.invalidate("k");
  await late.deliver();
  expect(await get(() => "v2")).toBe("v2");
});

test("a late copy of a hit claims nothing", async () => {
  const { site, locks, get } = await setUpCache();
  await get(() => "v1");
  const late = holdBack(loseRequest);
  site.harm("claim", late);
  await get(expect.unreachable);
  await locks.invalidate("k");
  await late.deliver();
  expect(await get(() => "v2", { wait: 0 })).toBe("v2");
});

test("a value that could not be cached is an error, and frees the key", async () => {
  const { get } = await setUpCache();
  expect(await failure(get(() => ({ onChange() {} })))).toMatchObject(invalid("value"));
  expect(await get(() => "v2", { wait: 0 })).toBe("v2");
});
