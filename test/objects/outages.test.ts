import { latch, rateLimiter, topic } from "edgelock/objects";
import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { answer, hang, loseReply, loseRequest, unavailable } from "../support/faults.js";
import { failure, invalid } from "../support/helpers.js";

const RATE = { limit: 5, per: "1h" };
const wrongToken = answer(401, { error: "WRONGPASS invalid password" });
const overQuota = answer(400, { error: "ERR max requests limit exceeded" });
const noSuchHost = () => Promise.reject(new TypeError("fetch failed", { cause: { code: "ENOTFOUND" } }));

describe.each([
  ["acquire", (locks) => rateLimiter(locks, "r", RATE).acquire(), { allowed: true, remaining: 4 }],
  ["subscribe", async (locks) => (await topic(locks, "t").subscribe().next()).value, { value: "news" }],
  ["wait", async (locks) => [await latch(locks, "l", { count: 1 }).wait()], [undefined]],
])("%s", (_, wait, expected) => {
  test.each([loseRequest, loseReply, hang])("rides out 7 s of $name", async (fault) => {
    const { site, locks, clock } = await setUpSimulated({ wait: "20s" });
    await topic(locks, "t").publish("news");
    await latch(locks, "l", { count: 1 }).countDown("a");
    site.harm("*", fault, Infinity);
    const [result] = await Promise.all([wait(locks), clock.pass(7000).then(site.heal)]);
    expect(result).toMatchObject(expected);
  });

  test("throws when an outage outlasts the wait, and at once for a wrong token", async () => {
    const { site, locks } = await setUpSimulated({ wait: "5s" });
    site.harm("*", wrongToken);
    expect(await failure(wait(locks))).toMatchObject({ reason: "auth" });
    site.harm("*", loseRequest, Infinity);
    expect(await failure(wait(locks))).toMatchObject({ reason: "unreachable" });
    expect(site.requests.length).toBeLessThan(50);
  });
});

describe('a limiter with onUnavailable: "allow"', () => {
  const open = (locks) => rateLimiter(locks, "r", { ...RATE, onUnavailable: "allow" });

  describe.each(["tryAcquire", "acquire"])("%s", (call) => {
    test.each(Object.entries({ hang, unavailable, overQuota }))(
      "allows in one timeout: %s",
      async (_, fault) => {
        const { site, locks } = await setUpSimulated({ timeout: "1s" });
        site.harm("*", fault, Infinity);
        const startedAt = Date.now();
        expect(await open(locks)[call]()).toEqual({
          allowed: true,
          grant: expect.any(String),
          remaining: 0,
          retryAfterMs: 0,
          isUnchecked: true,
        });
        expect(Date.now() - startedAt).toBeLessThanOrEqual(1000);
        expect(site.events).toMatchObject([{ type: "error", kind: "object" }]);
      },
    );

    test.each(Object.entries({ wrongToken, noSuchHost }))("does not hide %s", async (_, fault) => {
      const { site, locks } = await setUpSimulated();
      site.harm("*", fault, Infinity);
      expect(await failure(open(locks)[call]())).toMatchObject({ name: "RedisUnavailableError" });
    });
  });

  test("refuses what could never fit, and lets an unchecked grant be refunded", async () => {
    const { site, locks } = await setUpSimulated();
    site.harm("*", unavailable, Infinity);
    expect(await open(locks).tryAcquire(6)).toMatchObject({ allowed: false, isUnchecked: true });
    const { grant } = await open(locks).tryAcquire();
    expect(await open(locks).refund(grant)).toEqual({ refunded: 0, remaining: 0 });
  });

  test("still refuses past the limit, and refuses a wrong setting", async () => {
    const { site, locks } = await setUpSimulated();
    await open(locks).tryAcquire(5);
    expect(await open(locks).tryAcquire()).toMatchObject({ allowed: false });
    expect(await failure(open(locks).tryAcquire(-1))).toMatchObject(invalid("permits"));
    const unset = site.locks({ redis: undefined, env: {} });
    expect(await failure(open(unset).tryAcquire())).toMatchObject({ name: "InvalidArgumentError" });
    const misspelt = async () => rateLimiter(locks, "r", { ...RATE, onUnavailable: "open" });
    expect(await failure(misspelt())).toMatchObject(invalid("onUnavailable"));
  });
});
