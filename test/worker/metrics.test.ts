import { spawnSync } from "node:child_process";
import { redisMetrics } from "edgelock/metrics";
import { expect, onTestFinished, test } from "vitest";
import { API_KEY, openApi, useApi, withKey } from "../support/api.js";
import { answer, hang, unavailable } from "../support/faults.js";
import { aborted, failure, range, sleep } from "../support/helpers.js";
import { hasSystemPrograms } from "../support/site.js";

const { api, site } = useApi({ METRICS: "true" });
const scrape = async () =>
  (await fetch(`${api.url}/metrics`, { headers: { authorization: `Bearer ${API_KEY}` } })).text();

const release = ({ lease }) => api.ok("locks/release", { lease });
const groups = async () => (await api.ok("metrics/read", {})).groups;
const observed = ({ counts }) => counts.reduce((sum, count) => sum + count);
const summary = async () =>
  (await groups()).map(({ acquired, lost, wait, hold }) => [acquired, lost, observed(wait), observed(hold)]);

function counted() {
  const metrics = redisMetrics({ redis: site.client() });
  const writes = [];
  const locks = site.locks({ onEvent: (event) => writes.push(metrics.onEvent(event)) });
  return { locks, read: () => Promise.all(writes).then(metrics.read) };
}

test("adds up HTTP and SDK callers, by the name's part before the first colon", async () => {
  const { locks, read } = counted();
  const { lease } = await api.ok("locks/acquire", { name: "stock:1" });
  await locks.tryAcquire("stock:1");
  await api.ok("locks/release", { lease });
  await locks.withLock(["stock:2", "stock:3", "cart:1:a"], () => sleep(110));
  await aborted((await locks.acquire("cart", { ttl: 300 })).signal);

  await expect.poll(read).toMatchObject([
    { group: "cart", acquired: 2, busy: 0, lost: 1 },
    { group: "stock", acquired: 2, busy: 1, lost: 0 },
  ]);
  await expect.poll(scrape).toContain('edgelock_hold_seconds_count{group="stock"} 2\n');
  const text = await scrape();
  expect(text).toContain('edgelock_hold_seconds_bucket{group="cart",le="0.1"} 0\n');
  expect(text).toContain('edgelock_hold_seconds_bucket{group="cart",le="60"} 2\n');
  expect(text).toMatch(
    /^edgelock_redis_memory_bytes \d+\n.*^edgelock_redis_cpu_seconds_total\{mode="user"\} /ms,
  );
});

test("a lock over HTTP is one write, which shows in the history too", async () => {
  await release(await api.ok("locks/acquire", { name: "stock:1" }));
  await expect.poll(summary).toEqual([[1, 0, 1, 1]]);
  expect(site.count("metricsAdd")).toBe(1);
  expect(await api.ok("metrics/recent", {})).toMatchObject({ groups: [{ group: "stock", acquired: 1 }] });
  const { points } = await api.ok("metrics/series", { range: "day", group: "stock" });
  expect(points.filter(({ acquired }) => acquired === 1)).toHaveLength(1);
  expect(await api.call("metrics/recent", { minutes: 61 })).toMatchObject({ status: 400 });
});

test("a retry with its Idempotency-Key gets the same lease, and counts once", async () => {
  const retry = withKey(crypto.randomUUID());
  const acquire = () => api.ok("locks/acquire", { name: "a" }, retry);
  const first = await acquire();
  expect((await acquire()).lease).toBe(first.lease);
  await release(first);
  await expect.poll(() => site.count("metricsAdd")).toBe(3);
  await expect.poll(summary).toEqual([[1, 0, 1, 1]]);
});

test("a loss counts once, however often its holder is told", async () => {
  const { lease, token } = await api.ok("locks/acquire", { name: "a" });
  await site.locks().forceRelease("a", { token });
  for (const step of ["checkpoint", "release"])
    expect(await api.call(`locks/${step}`, { lease })).toMatchObject({ status: 410 });
  await expect.poll(() => site.count("metricsAdd")).toBe(2);
  await expect.poll(summary).toEqual([[1, 1, 1, 1]]);
});

test.runIf(hasSystemPrograms)("promtool accepts the text, whatever the names", async () => {
  const { locks, read } = counted();
  for (const name of ['a"b', "a\\", "a\nb 1", "中文:1", ":", "\ud800", "\ud801", "} 1\n#"])
    await locks.withLock(name, () => {});
  expect(await read()).toHaveLength(7);
  const input = await scrape();
  expect(spawnSync("promtool", ["check", "metrics"], { input, encoding: "utf8" })).toMatchObject({
    status: 0,
    stderr: "",
  });
});

test("names past the cap share one label", async () => {
  const { locks, read } = counted();
  for (const index of range(60)) await locks.withLock(`name-${index}`, () => {});
  const groups = await read();
  expect(groups).toHaveLength(51);
  expect(groups[0]).toMatchObject({ group: "_other", acquired: 10 });
});

test("errors from while Redis was down are counted once it is back", async () => {
  const { locks, read } = counted();
  site.harm("acquire", answer(400, { error: "ERR max requests limit exceeded" }));
  site.harm("metricsAdd", unavailable);
  await failure(locks.acquire("stock:1"));
  expect(await read()).toEqual([]);
  await locks.withLock("cart:1", () => {});
  expect(await read()).toMatchObject([{ group: "cart" }, { group: "stock", redisErrors: 1 }]);
});

test("no caller waits for a count", async () => {
  site.harm("metricsAdd", hang);
  const { onEvent } = redisMetrics({ redis: site.client(), timeout: "1min" });
  expect(await site.locks({ onEvent }).withLock("a", () => "done")).toBe("done");
  await expect.poll(() => site.count("metricsAdd")).toBe(1);
});

test("a database with no INFO still gives the counts", async () => {
  await release(await api.ok("locks/acquire", { name: "a" }));
  site.harm("INFO", answer(400, { error: "ERR unknown command" }), Infinity);
  await expect.poll(scrape).toContain('edgelock_acquired_total{group="a"} 1');
  expect(await scrape()).not.toContain("memory");
});

test("counting is off unless asked for, and a scrape needs the key", async () => {
  const plain = await openApi(site, { METRICS: "false" });
  onTestFinished(plain.close);
  await plain.ok("locks/acquire", { name: "a" });
  expect(await plain.ok("metrics/read", {})).toMatchObject({ groups: [] });
  expect((await fetch(`${plain.url}/metrics`)).status).toBe(401);
  expect(site.requests).toEqual(["acquire", "metricsRead"]);
});
