// What a user's tests do, for each runner's project to run on the installed package.
module.exports = ({ test, expect, afterEach, mocks, edgelock, http, testing }) => {
  const { createLocks, LockBusyError } = edgelock;
  const realFetch = globalThis.fetch;
  let database;

  afterEach(async () => {
    await database?.close();
    mocks.useRealTimers();
    globalThis.fetch = realFetch;
  });

  async function start(fakeTimers) {
    globalThis.fetch = mocks.fn();
    if (fakeTimers === "before") mocks.useFakeTimers();
    database = await testing.embeddedRedis();
    if (fakeTimers === "after") mocks.useFakeTimers();
    return createLocks({ redis: database.redis });
  }

  test.each(["before", "after"])("fake timers installed %s the start expire a lease", async (when) => {
    const locks = await start(when);
    const lease = await locks.acquire("a", { ttl: "10s" });
    mocks.advanceTimersByTime(9000);
    await expect(locks.acquire("a", { wait: 0 })).rejects.toBeInstanceOf(LockBusyError);
    mocks.advanceTimersByTime(1001);
    expect(lease.signal.aborted).toBe(true);
    expect(await locks.withLock("a", () => "ran", { wait: 0 })).toBe("ran");
    expect(fetch).not.toHaveBeenCalled();
  });

  test.each(["before", "after"])("fake timers installed %s the start move a waiter", async (when) => {
    const locks = await start(when);
    await locks.acquire("a", { ttl: "10s" });
    const waiter = locks.withLock("a", () => "ran", { wait: "20s" });
    await mocks.runAllTimersAsync();
    expect(await waiter).toBe("ran");
  });

  test("once remembers a rich value for 40 days", async () => {
    const locks = await start("before");
    const value = { at: new Date(0), ids: new Set([1n]) };
    await locks.once("invoice", () => value, { remember: "40d" });
    await mocks.advanceTimersByTimeAsync(39 * 86_400_000);
    expect((await locks.once("invoice", () => "again")).value).toEqual(value);
    await mocks.advanceTimersByTimeAsync(2 * 86_400_000);
    expect((await locks.once("invoice", () => "again")).value).toBe("again");
  });

  test("a guard replays a response under fake timers", async () => {
    const handler = mocks.fn(async (request) => Response.json(await request.json(), { status: 201 }));
    const pay = http.idempotencyGuard(await start("before"), { scope: () => "user" }, handler);
    const init = { method: "POST", headers: { "idempotency-key": "k1" }, body: '{"cents":5}' };
    for (const _ of ["first", "retry"]) {
      const response = await pay(new Request("http://localhost/pay", init));
      expect([response.status, await response.text()]).toEqual([201, init.body]);
    }
    expect(handler).toHaveBeenCalledTimes(1);
  });

  test("the url serves the same database, and then refuses by name", async () => {
    const { url, token, redis, close } = await testing.embeddedRedis();
    const remote = createLocks({ env: { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token } });
    expect(await createLocks({ redis }).withLock("a", () => remote.tryAcquire("a"))).toBe(null);
    await close();
    await expect(remote.acquire("a")).rejects.toThrow(/fetch failed/);
  });
};
