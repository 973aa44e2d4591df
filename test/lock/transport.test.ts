import { Redis } from "@upstash/redis";
import { createLocks } from "edgelock";
import { embeddedRedis } from "edgelock/testing";
import { expect, onTestFinished, test, vi } from "vitest";
import { answer, hang, loseReply, unavailable } from "../support/faults.js";
import { failure, holdersOf, invalid, range, UNAVAILABLE } from "../support/helpers.js";
import { setUp, startSite } from "../support/site.js";

test.each([
  { retry: undefined },
  { enableAutoPipelining: false },
  { automaticDeserialization: false },
  { responseEncoding: "base64" },
  { responseEncoding: "base64", enableAutoPipelining: false, automaticDeserialization: false },
])("works with client settings %o, a lost reply included", async (settings) => {
  const site = await startSite();
  const locks = createLocks({ redis: site.client(settings) });
  site.harm("acquire", loseReply);
  const holders = await locks.withLock("123", () => holdersOf(locks, "123"), { label: "true" });
  expect(holders).toMatchObject([{ label: "true", holds: 1 }]);
  expect(await holdersOf(locks, "123")).toEqual([]);
});

test("an uncontended lock is two requests, and no two requests are alike", async () => {
  const { site, locks } = await setUp();
  await locks.withLock("a", () => {});
  expect(site.requests).toEqual(["acquire", "release"]);
  await Promise.all([locks.inspect("a"), locks.inspect("a")]);
  expect(new Set(site.commands.map(String)).size).toBe(4);
});

test.each([
  ["hangs", hang],
  ["answers HTML", answer(200, "<html>Welcome</html>")],
  ["answers 503", unavailable],
  ["answers 200 with an error", answer(200, { error: "ERR something broke" })],
  ["answers null", answer(200, { result: null })],
  ["answers 1", answer(200, { result: 1 })],
  ["answers an object", answer(200, { result: {} })],
  ["answers half a grant", answer(200, { result: "held\n17" })],
  ["answers a name that every object has", answer(200, { result: "toString" })],
])("Redis that %s is unavailable: never busy, never a lock", async (_, fault) => {
  const { site, locks } = await setUp({ timeout: 200 });
  site.harm("*", fault, Infinity);
  const work = vi.fn();
  expect(await failure(locks.withLock("a", work))).toMatchObject(UNAVAILABLE);
  expect(await failure(locks.tryAcquire("a"))).toMatchObject(UNAVAILABLE);
  expect(work).not.toHaveBeenCalled();
  expect(site.count("acquire")).toBeLessThanOrEqual(6);
  expect(site.events.map(({ type }) => type)).toContain("error");
});

test("a call to a hung Redis ends within its wait and four timeouts", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  let error;
  createLocks({ redis: { exec: hang } })
    .acquire("a", { wait: 0 })
    .catch((thrown) => {
      error = thrown;
    });
  await vi.advanceTimersByTimeAsync(4 * 2000);
  expect(error).toMatchObject(UNAVAILABLE);
  // The withdrawal is tried again in the background, for half a minute.
  await vi.advanceTimersByTimeAsync(31_000);
  expect(vi.getTimerCount()).toBe(0);
});

test("Redis that is down is unavailable", async () => {
  const { url, token, close } = await embeddedRedis();
  await close();
  const locks = createLocks({ env: { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token } });
  expect(await failure(locks.acquire("a"))).toMatchObject({
    ...UNAVAILABLE,
    message: expect.stringMatching(/ECONNREFUSED/),
  });
});

test.each([new Error("gone"), "held\n1\n1\n99999\n1 "])(
  "a client whose own signal has aborted (%s) is unavailable",
  async (reason) => {
    const site = await startSite();
    const locks = createLocks({ redis: site.client({ signal: AbortSignal.abort(reason) }) });
    expect(await failure(locks.acquire("a"))).toMatchObject(UNAVAILABLE);
  },
);

test.each([
  ["auth", 401, "WRONGPASS invalid or missing auth token"],
  ["quota", 400, "ERR max requests limit exceeded. Limit: 500000, Usage: 500000"],
  ["quota", 400, "ERR max daily request limit exceeded"],
  ["quota", 400, "ERR DB capacity quota exceeded"],
  ["quota", 200, "Your database has been temporarily rate-limited"],
  ["subrequests", 500, "Too many subrequests."],
])("a lasting failure is named %s and not retried: %i %s", async (reason, status, error) => {
  const { site, locks } = await setUp();
  site.harm("*", answer(status, { error }), Infinity);
  expect(await failure(locks.acquire("a"))).toMatchObject({ ...UNAVAILABLE, reason });
  expect(site.requests).toEqual(["acquire"]);
});

test("a passing 5xx is retried, whatever the lock is called", async () => {
  const { site, locks } = await setUp();
  site.harm("acquire", answer(500, { error: "Internal Server Error" }), 2);
  expect(await locks.withLock("quota NOSCRIPT WRONGPASS", () => "ran")).toBe("ran");
});

test("scripts flushed mid-hold are sent again, and calls of the same tick apply once each", async () => {
  const site = await startSite();
  const redis = site.client();
  const locks = createLocks({ redis });
  const lease = await locks.acquire("a");
  await site.command("SCRIPT", "FLUSH");
  await Promise.all([
    lease.checkpoint(),
    redis.incr("visits"),
    locks.acquire("b"),
    locks.acquire("a", { reenter: lease }),
  ]);
  expect(await redis.get("visits")).toBe(1);
  expect(await holdersOf(locks, "a")).toMatchObject([{ holds: 2 }]);
  expect(await holdersOf(locks, "b")).toMatchObject([{ holds: 1 }]);
});

test("scripts carry the key-locking flag until a database refuses it", async () => {
  const site = await startSite({ acceptsFlag: false });
  const redis = site.client();
  for (const _ of range(2)) await createLocks({ redis }).withLock("a", () => {});
  const flagged = site.commands.filter(([, source]) => source.startsWith("#!lua flags=allow-key-locking\n"));
  expect(flagged).toHaveLength(1);
  expect(site.commands.slice(-2).map(([command]) => command)).toEqual(["EVALSHA", "EVALSHA"]);
});

test("a record that it cannot read is left as it is", async () => {
  const { site, locks } = await setUp();
  await site.command("SET", "edgelock:lock:{a}", "v9 from a later release");
  expect(await failure(locks.acquire("a"))).toMatchObject({ ...UNAVAILABLE, reason: "refused" });
  expect(await site.command("GET", "edgelock:lock:{a}")).toBe("v9 from a later release");
});

test.each(["UPSTASH_REDIS_REST", "KV_REST_API"])(
  "finds %s_* on first use, as people paste them",
  async (prefix) => {
    const { url, token } = await startSite();
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("UPSTASH_REDIS_REST_URL", "");
    const locks = createLocks();
    vi.stubEnv(`${prefix}_URL`, ` ${url}// `);
    vi.stubEnv(`${prefix}_TOKEN`, `"${token}"\n`);
    expect(await locks.withLock("a", () => "ran")).toBe("ran");
  },
);

test("missing or wrong credentials name the variables", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  for (const name of ["UPSTASH_REDIS_REST_URL", "KV_REST_API_URL"]) vi.stubEnv(name, "");
  const missing = await failure(createLocks({ env: {} }).acquire("a"));
  expect(missing.message).toMatch(/UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN/);

  const env = { KV_REST_API_URL: "rediss://default:hunter2@localhost:6379", KV_REST_API_TOKEN: "t" };
  const wrong = await failure(createLocks({ env }).acquire("a"));
  expect(wrong).toMatchObject(invalid("KV_REST_API_URL"));
  expect(wrong.message).not.toContain("hunter2");
});

test("embeddedRedis speaks the REST protocol: auth, pipelines and base64", async () => {
  const { redis, url, token, close } = await embeddedRedis();
  onTestFinished(close);
  expect(await createLocks({ redis }).withLock("a", () => "ran")).toBe("ran");
  await redis.hset("user", { name: "锁" });
  const encoded = new Redis({ url, token, responseEncoding: "base64" });
  expect(await encoded.pipeline().set("n", 1).incr("n").hgetall("user").exec()).toEqual([
    "OK",
    2,
    { name: "锁" },
  ]);
  await expect(new Redis({ url, token: "wrong" }).get("n")).rejects.toThrow(/WRONGPASS/);
});
