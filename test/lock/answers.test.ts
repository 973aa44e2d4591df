import { Redis } from "@upstash/redis";
import { createLocks, transaction } from "edgelock";
import { rateLimiter } from "edgelock/objects";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, loseReply, unavailable } from "../support/faults.js";
import { failure, invalid, sleep } from "../support/helpers.js";

const refuse = (error) => answer(400, { error });
const take = (locks) => locks.acquire("secret-name", { wait: 0, label: "secret-label" });
const limit = (locks) => rateLimiter(locks, "secret-name", { limit: 1, per: "1min" }).acquire(1, { wait: 0 });
const permit = (locks) => locks.acquire("secret-name", { wait: 0, limit: 1 });

test.each([
  ["a busy lock", 409, (locks) => take(locks).then(() => take(locks))],
  ["a full semaphore", 409, (locks) => permit(locks).then(() => permit(locks))],
  ["a limiter's refusal", 429, (locks) => limit(locks).then(() => limit(locks))],
  ["an outage", 503, (locks, site) => site.harm("*", unavailable, 9) ?? take(locks)],
  ["a wrong token", 500, (locks, site) => site.harm("*", refuse("WRONGPASS")) ?? take(locks)],
  [
    "a spent quota",
    500,
    (locks, site) => site.harm("*", refuse("ERR max requests limit exceeded")) ?? take(locks),
  ],
  [
    "an unknown commit",
    500,
    (locks, site) => site.harm("commit", loseReply, Infinity) ?? transaction(locks, "a", () => 1),
  ],
])("with no error handler, Hono answers %s with %i", async (_, status, act) => {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const { site, locks } = await setUpSimulated();
  const response = await new Hono().get("/", () => act(locks, site)).request("/");
  expect(response.status).toBe(status);
  expect(response.headers.has("retry-after"), "it says when to try again").toBe(status !== 500);
  expect(log.mock.calls.length, "only a 500 is logged").toBe(status === 500 ? 1 : 0);
  expect(await response.text()).not.toMatch(/secret|Redis/);
});

test("`retryAfterMs` is the time left of a parked lock, and grows with the age of a live hold", async () => {
  const { locks } = await setUpSimulated();
  const advice = async () => (await failure(locks.acquire("a", { wait: 0 }))).retryAfterMs;
  const lease = await locks.acquire("a", { ttl: "1min" });
  expect(await advice()).toBeLessThan(1000);
  expect(await sleep(20_000).then(advice)).toBeCloseTo(20_000, -3);
  expect(await sleep(35_000).then(advice)).toBeCloseTo(5000, -3);
  await lease.handOff({ ttl: "10min" });
  expect(await advice()).toBeCloseTo(600_000, -3);
});

test("a busy multi-lock names the part that was busy", async () => {
  const { locks } = await setUpSimulated();
  await locks.acquire(["chat", "1"]);
  expect((await failure(locks.acquire(["chat", "2"], { wait: 0 }))).message).toContain('its name "chat"');
});

describe("settings", () => {
  test.each([
    ["ERR This database has been suspended for exceeding the defined budget limit.", "quota"],
    ["ERR something that nobody has heard of", "refused"],
  ])("%s is not retried", async (reply, reason) => {
    const { site, locks } = await setUpSimulated();
    site.harm("*", refuse(reply), Infinity);
    expect(await failure(take(locks))).toMatchObject({ reason });
    expect(site.requests).toEqual(["acquire"]);
  });

  test("a client is not touched until its first use", async () => {
    const redis = new Proxy({}, { get: () => JSON.parse("no variables") });
    const locks = createLocks({ redis });
    expect(await failure(take(locks))).toMatchObject({ name: "SyntaxError" });
  });

  test.each([
    ["UPSTASH_REDIS_REST_TOKEN", /not set/, { UPSTASH_REDIS_REST_URL: "http://127.0.0.1:1" }],
    ["KV_REST_API_URL", /not set/, { KV_REST_API_TOKEN: "token" }],
    [
      "UPSTASH_REDIS_REST_TOKEN",
      /Secrets Store/,
      { UPSTASH_REDIS_REST_URL: "http://127.0.0.1:1", UPSTASH_REDIS_REST_TOKEN: { get() {} } },
    ],
  ])("%s is named when it is at fault (%s)", async (name, fault, env) => {
    const error = await failure(take(createLocks({ env })));
    expect(error).toMatchObject({ ...invalid(name), message: expect.stringMatching(fault) });
  });

  test("a client with no URL is never taken for an outage", async () => {
    const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const locks = createLocks({ redis: new Redis({ url: undefined, token: "token" }) });
    const load = locks.singleFlight("k", expect.unreachable, { cacheFor: "1s", onUnavailable: "load" });
    expect(await failure(load)).toMatchObject({
      ...invalid("redis"),
      message: expect.stringContaining("no URL"),
    });
  });
});
