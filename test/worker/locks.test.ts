import { expect, test } from "vitest";
import { ADMIN_KEY, API_KEY, problem, useApi, withKey } from "../support/api.js";
import { hangReply, unavailable } from "../support/faults.js";
import { holdersOf, range, sleep, untilFree, untilWaiting } from "../support/helpers.js";
import { requestToReset } from "../support/sockets.js";

const { api, site } = useApi();
const acquire = (body, options) => api.ok("locks/acquire", { name: "a", ...body }, options);
const tryAcquire = (body, options) => api.call("locks/acquire", { name: "a", wait: 0, ...body }, options);

test("an HTTP caller and an SDK caller exclude each other", async () => {
  const locks = site.locks();
  const { lease, token, remainingMs } = await acquire({ ttl: "20s", label: "billing" });
  expect(remainingMs).toBeGreaterThan(15_000);
  expect(await locks.tryAcquire("a")).toBeNull();
  expect(await api.ok("locks/inspect", { name: "a" })).toMatchObject({
    holders: [{ token, label: "billing" }],
  });

  await api.ok("locks/release", { lease });
  await api.ok("locks/release", { lease });
  expect((await locks.acquire("a")).token).toBeGreaterThan(token);
  const busy = await tryAcquire();
  expect(busy).toMatchObject(problem(409, { code: "busy" }));
  expect(busy.headers.get("retry-after")).toMatch(/^[1-9]\d*$/);
});

test("a checkpoint extends a lease, and a lapsed one is gone", async () => {
  const { lease } = await acquire({ ttl: "5s" });
  expect((await api.ok("locks/checkpoint", { lease, ttl: "1 Min" })).remainingMs).toBeGreaterThan(50_000);

  const short = await acquire({ name: "b", ttl: "2s" });
  await untilFree(site.locks(), "b");
  for (const path of ["checkpoint", "release", "downgrade", "hand-off", "heartbeat"]) {
    expect(await api.call(`locks/${path}`, { lease: short.lease })).toMatchObject(
      problem(410, { reason: "lapsed" }),
    );
  }
});

test("readers, permits, several names and re-entry work as in the SDK", async () => {
  const writer = await acquire({ fair: true });
  const reader = await api.ok("locks/downgrade", { lease: writer.lease });
  expect(await tryAcquire({ mode: "read" })).toMatchObject({ status: 200 });
  expect(await tryAcquire({ reenter: writer.lease })).toMatchObject(problem(400, { field: "mode" }));
  expect(await acquire({ mode: "read", reenter: reader.lease })).toMatchObject({ token: writer.token });

  await acquire({ name: "pool", limit: 3, permits: "2" });
  expect(await tryAcquire({ name: "pool", limit: 3, permits: 2 })).toMatchObject({ status: 409 });
  expect(await tryAcquire({ name: "pool" })).toMatchObject(problem(400, { field: "limit" }));

  await acquire({ name: ["x", "y"] });
  const { locks } = await api.ok("locks/list", {});
  expect(locks.map(({ name }) => name)).toEqual(["a", "pool", "x", "y"]);
});

test("a ticket crosses between HTTP and the SDK, and works once", async () => {
  const { ticket } = await api.ok("locks/hand-off", { lease: (await acquire()).lease, ttl: "1min" });
  const back = await (await site.locks().resume(ticket)).handOff();
  const retry = withKey(crypto.randomUUID());
  const { lease } = await api.ok("locks/resume", { ticket: back }, retry);
  expect(await api.ok("locks/resume", { ticket: back }, retry)).toMatchObject({ lease });
  expect(await api.call("locks/resume", { ticket: back })).toMatchObject(problem(410, { reason: "spent" }));
});

test("force-release frees only the holder that was named", async () => {
  const { lease, token } = await acquire();
  const force = (body) => api.ok("locks/force-release", { name: "a", ...body }, { key: ADMIN_KEY });
  expect(await force({ token: token - 1 })).toEqual({ released: false });
  expect(await force({ token: String(token) })).toEqual({ released: true });
  expect(await api.call("locks/checkpoint", { lease })).toMatchObject(problem(410, { reason: "forced" }));
});

test("an edited lease acts on nothing", async () => {
  const { lease } = await acquire();
  const fields = JSON.parse(Buffer.from(lease.split(".")[1], "base64url"));
  const edited = (index, value) =>
    `lease1.${Buffer.from(JSON.stringify(fields.with(index, value))).toString("base64url")}`;
  const release = async (each) => (await api.call("locks/release", { lease: each })).status;
  expect(await release(edited(0, "0".repeat(32)))).toBe(410);
  expect(await release(edited(1, fields[1] + 1))).toBe(410);
  expect(await release(edited(0, ".".repeat(32)))).toBe(400);
  expect(await release(edited(2, "counter"))).toBe(400);
  expect(await release(lease.slice(0, -4))).toBe(400);
  expect(await release(lease)).toBe(200);
});

test("a retry with the same Idempotency-Key gets the same lease, until that has ended", async () => {
  const key = crypto.randomUUID();
  const first = await api.ok("locks/acquire", '{"name":"a","ttl":"20s"}', withKey(key));
  await sleep(1000);
  const second = await api.ok(
    "locks/acquire",
    '{ "ttl": "20s", "name": "a" }',
    withKey(`"${key.toUpperCase()}"`),
  );
  expect(second.lease).toBe(first.lease);
  expect(second.remainingMs).toBeLessThan(19_000);
  expect(await holdersOf(site.locks(), "a")).toMatchObject([{ holds: 1 }]);

  await api.ok("locks/release", { lease: first.lease });
  expect(await api.call("locks/acquire", { name: "a", ttl: "20s" }, withKey(key))).toMatchObject({
    status: 410,
  });
});

test("an Idempotency-Key must be a UUID, and is bound to its body", async () => {
  for (const key of [
    "order-42",
    "",
    "5d2c1b0a-9f8e-5d7c-8b6a-594837261504",
    "00000000-0000-0000-0000-000000000000",
  ]) {
    expect(await tryAcquire({}, withKey(key))).toMatchObject(problem(400, { field: "idempotency-key" }));
  }
  const retry = withKey(crypto.randomUUID());
  expect(await tryAcquire({ label: "one" }, retry)).toMatchObject({ status: 200 });
  expect(await tryAcquire({ label: "two" }, retry)).toMatchObject({ status: 409 });
});

test("a busy answer does not spend an Idempotency-Key", async () => {
  const rival = await site.locks().acquire("a");
  const retry = withKey(crypto.randomUUID());
  expect(await tryAcquire({}, retry)).toMatchObject({ status: 409 });
  await rival.release();
  expect(await tryAcquire({}, retry)).toMatchObject({ status: 200 });
});

test("a first attempt that times out leaves the hold that its retry received", async () => {
  const retry = withKey(crypto.randomUUID());
  site.harm("acquire", hangReply);
  const first = tryAcquire({}, retry);
  await expect.poll(() => site.count("acquire")).toBe(1);
  const { lease } = (await tryAcquire({}, retry)).body;
  site.harm("acquire", unavailable, 2);
  expect(await first).toMatchObject({ status: 503 });
  await api.ok("locks/checkpoint", { lease });
});

test("a waiter that disconnects does not come to hold the lock", async () => {
  const locks = site.locks();
  const rival = await locks.acquire("a");
  const headers = { authorization: `Bearer ${API_KEY}`, "content-type": "application/json" };
  const reset = requestToReset(`${api.url}/v1/locks/acquire`, {
    method: "POST",
    headers,
    body: '{"name":"a"}',
  });
  await untilWaiting(locks, "a", 1);
  reset();
  await expect.poll(() => site.count("abandon")).toBe(1);
  await rival.release();
  expect(await locks.inspect("a")).toEqual({ holders: [], waiters: 0 });
});

test("the longest wait fits a free Worker's subrequests, and a longer one is refused", async () => {
  await site.locks().acquire("a", { ttl: "5min" });
  expect(await tryAcquire({ wait: "31s" })).toMatchObject(problem(400, { field: "wait" }));
  const startedAt = Date.now();
  // Rivals poll more often than a waiter on its own.
  const endings = range(3).map(async () => [
    (await tryAcquire({ wait: "30s" })).status,
    Date.now() - startedAt >= 29_900,
  ]);
  expect(await Promise.all(endings)).toEqual(Array(3).fill([409, true]));
  const polls = site.commands.map((command) => command[5]);
  for (const id of new Set(polls)) expect(polls.filter((each) => each === id).length).toBeLessThanOrEqual(46);
});

test("20 HTTP callers lose no update", async () => {
  let stock = 20;
  await Promise.all(
    range(20).map(async () => {
      const { lease } = await acquire({ wait: "30s" });
      stock = (await sleep(2, stock)) - 1;
      await api.ok("locks/release", { lease });
    }),
  );
  expect(stock).toBe(0);
});
