/** Each object at its largest. Every site fails a script that would overflow Upstash's stack. */
import { redisMetrics } from "edgelock/metrics";
import { bloomFilter, mapCache, rateLimiter, topic } from "edgelock/objects";
import { expect, test } from "vitest";
import { scriptFor } from "../../tooling/scripts.js";
import { holdBack, loseRequest } from "../support/faults.js";
import { failure, invalid, range } from "../support/helpers.js";
import { isRealRedis, setUp, startSite } from "../support/site.js";
import { stageOn } from "../support/stage.js";

const MEGABYTE = "x".repeat(1_000_000);
const SLOW = { timeout: "1min" };

// Puts in front of a script's reply how many bytes its commands gave it.
const METERED = (source) => `local bytes = 0
  local function weigh(value)
    if type(value) == "string" then bytes = bytes + #value end
    if type(value) == "table" then for _, each in ipairs(value) do weigh(each) end end
    return value
  end
  local redis = { pcall = redis.pcall, call = function(...) return weigh(redis.call(...)) end }
  local reply = (function() ${source} end)()
  return { bytes, reply }`;

function metered(site) {
  const fetched = [];
  async function exec([, sha, ...rest]) {
    const [bytes, reply] = await site.command("EVAL", METERED(scriptFor(sha).parts.join("")), ...rest);
    fetched.push(Number(bytes));
    return reply;
  }
  return { fetched, locks: site.locks({ redis: { exec }, ...SLOW }) };
}

/** Writes entries as an old map has them, with no note of their sizes. */
async function seedMap(site, fields, expiry, value = "1") {
  const key = "edgelock:map:{m}";
  await site.command("HSET", key, ...fields.flatMap((field) => [field, `${expiry} ${value}`]));
  await site.command("ZADD", `${key}:expiries`, ...fields.flatMap((field) => [expiry, field]));
  await site.command("ZADD", `${key}:order`, ...fields.flatMap((field) => [0, field]));
}

test.each([
  ["select('#', unpack(list))", 5000],
  ["#table.concat(list)", 2500],
])("the test database fails %s past %i values", async (expression, most) => {
  const site = await startSite();
  const script = `local list = {} for i = 1, tonumber(ARGV[1]) do list[i] = "x" end return ${expression}`;
  expect(await site.command("EVAL", script, 0, most)).toBe(most);
  await expect(site.command("EVAL", script, 0, most + 1)).rejects.toThrow("registry overflow");
});

test("a Bloom filter takes a large batch", async () => {
  const [count, errorRate] = isRealRedis ? [10_000, 1e-9] : [300, 1e-6];
  const filter = bloomFilter((await setUp(SLOW)).locks, "b", { capacity: count, errorRate });
  expect(await filter.add(range(count))).not.toContain(false);
  expect(await filter.has(range(count).map((index) => index * 2))).toEqual(
    range(count).map((index) => index * 2 < count),
  );
});

test("metrics take more groups than they keep", async () => {
  const metrics = redisMetrics({ redis: (await startSite()).client() });
  await metrics.onEvent({ type: "busy", name: range(100).map((index) => `g${index}:a`), waitedMs: 0 });
  expect(await metrics.read()).toHaveLength(51);
});

test("a limiter clears a backlog 1,000 grants a call, and is exact meanwhile", async () => {
  const site = await startSite();
  const stage = stageOn([site], { prefix: "edgelock" });
  const log = "edgelock:rate:{r}:60000";
  const at = (index) => (stage.now - (index < 3500 ? 70_000 : (3505 - index) * 1000)) * 1000;
  await site.command(
    "ZADD",
    log,
    ...range(3505).flatMap((each) => [at(each) + (each < 3500 ? each : 0), `${each} ${each + 1}`]),
  );
  const limiter = rateLimiter(stage.locks, "r", { limit: 6, per: "1min" });
  expect(await limiter.tryAcquire(4)).toEqual({ allowed: false, remaining: 1, retryAfterMs: 57_001 });
  expect(await site.command("ZCARD", log)).toBe(2505);
  expect(await limiter.tryAcquire()).toMatchObject({ allowed: true, remaining: 0 });
  expect(await site.command("ZCARD", log)).toBe(1506);
});

test("a failed try that lands after its call was refused takes no permit", async () => {
  const { site, locks } = await setUp();
  const limiter = rateLimiter(locks, "r", { limit: 1, per: "1min" });
  await limiter.tryAcquire();
  const late = holdBack(loseRequest);
  site.harm("rateAcquire", late);
  expect(await limiter.tryAcquire()).toMatchObject({ allowed: false });
  await site.command("DEL", "edgelock:rate:{r}:60000");
  await late.deliver();
  expect(await limiter.tryAcquire()).toMatchObject({ allowed: true });
});

test("expired entries give no empty page, and each request clears a bounded number", async () => {
  const { site, locks } = await setUp(SLOW);
  await seedMap(
    site,
    range(5200).map((index) => `a${index}`),
    1,
  );
  const map = mapCache(locks, "m");
  await map.set("z", 1);
  expect(await map.entries()).toEqual({ entries: [{ key: "z", value: 1 }] });
  expect([site.count("mapEntries"), await site.command("ZCARD", "edgelock:map:{m}:order")]).toEqual([2, 1]);
});

test("a page fetches little more than it returns, even where large values follow small ones", async () => {
  const site = await startSite();
  const { locks, fetched } = metered(site);
  const [map, log] = [mapCache(locks, "m"), topic(locks, "t")];
  for (const index of range(18)) {
    const value = index < 10 ? index : MEGABYTE;
    await Promise.all([map.set(`k${index + 10}`, value), log.publish(value)]);
  }
  expect([(await map.entries()).entries.length, (await log.read()).length]).toEqual([13, 13]);
  await seedMap(
    site,
    range(8).map((index) => `a${index}`),
    9999999999999,
    `"${MEGABYTE}"`,
  );
  expect((await map.entries()).entries).toHaveLength(3);
  expect(Math.max(...fetched)).toBeLessThan(3_100_000);
});

test("a stream's fields are read by name", async () => {
  const { site, locks } = await setUp();
  await site.command("XADD", "edgelock:topic:{t}", "5-1", "retain", "2", "other", "9", "value", '"a"');
  const log = topic(locks, "t");
  expect(await log.read()).toEqual([{ id: "5-1", value: "a" }]);
  for (const value of "bc") await log.publish(value);
  expect((await log.read()).map(({ value }) => value)).toEqual(["b", "c"]);
});

// The embedded engine takes too long over this many megabytes.
test.runIf(isRealRedis)("a topic drops its oldest messages to stay within 75 MB", async () => {
  const { site, locks } = await setUp(SLOW);
  const log = topic(locks, "t");
  const after = await log.publish(MEGABYTE);
  for (const _ of range(79)) await log.publish(MEGABYTE);
  expect(await site.command("XLEN", "edgelock:topic:{t}")).toBe(74);
  expect(await failure(log.read({ after }))).toMatchObject({ name: "MessagesMissedError" });
});

test.runIf(isRealRedis)("a map refuses to pass 75 MB, and has room again however entries go", async () => {
  const site = await startSite();
  const stage = stageOn([site], { prefix: "edgelock" });
  const map = mapCache(stage.locks, "m");
  const expectRoomForOne = async (key, options) => {
    await map.set(key, MEGABYTE, options);
    expect(await failure(map.set("more", MEGABYTE))).toMatchObject(invalid("value"));
  };
  for (const index of range(73)) await map.set(`k${index}`, MEGABYTE);
  await expectRoomForOne("brief", { ttl: "1min" });
  await expectRoomForOne("k0");
  stage.now += 60_000;
  await expectRoomForOne("after expiry");
  await map.delete("k1");
  await expectRoomForOne("after delete");
  // An old map may have the size of an entry that is gone.
  await site.command("HDEL", "edgelock:map:{m}", "k2");
  for (const index of ["expiries", "order"]) await site.command("ZREM", `edgelock:map:{m}:${index}`, "k2");
  await expectRoomForOne("after another's delete");
  expect(await map.size()).toBe(74);
});
