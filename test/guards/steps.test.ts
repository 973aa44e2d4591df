import { transaction } from "edgelock";
import { webhookGuard } from "edgelock/http";
import { expect, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, gate, RUNNING, sleep } from "../support/helpers.js";

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

/** Leaves a claim that nobody renews, as a killed process does. */
async function killedIn(locks, key, ttl) {
  const started = gate();
  locks.once(key, () => new Promise(() => started.open()), { ttl, heartbeat: false });
  await started.opened;
}

test("a step waits for the claim of a killed run, and then takes over", async () => {
  const { locks } = await setUpSimulated();
  await killedIn(locks, "mail", "5s");
  const { value } = await locks.once("order", () => locks.once("mail", () => "sent"));
  expect(value).toEqual({ status: "ran", value: "sent" });
});

test("a step that stays busy throws after the client's wait, so its guard is not recorded", async () => {
  const { locks, clock } = await setUpSimulated({ wait: "3s" });
  await killedIn(locks, "mail", "1min");
  const startedAt = clock.now();
  const deep = () => locks.withLock("between", () => locks.once("mail", expect.unreachable));
  expect(await failure(locks.once("order", deep))).toMatchObject({ ...BUSY, lock: "mail" });
  expect(Math.round((clock.now() - startedAt) / 1000)).toBe(3);
  expect(await locks.peek("order")).toEqual({ status: "absent" });
});

test("a nested onceEach fails only the item that stays busy", async () => {
  const { locks } = await setUpSimulated({ wait: "3s" });
  await killedIn(locks, "busy", "1min");
  await killedIn(locks, "lapsing", "1s");
  const results = await new Promise((resolve) =>
    locks.once("batch", () => locks.onceEach(["busy", "lapsing", "batch", "free"], String).then(resolve)),
  );
  expect(results).toMatchObject([
    { status: "failed", error: BUSY },
    { status: "ran" },
    { status: "failed", error: BUSY },
    { status: "ran" },
  ]);
});

test("a call that chose its wait, or that no guard encloses, answers `running`", async () => {
  const { locks } = await setUpSimulated();
  await killedIn(locks, "mail", "1min");
  const mail = (options) => locks.once("mail", expect.unreachable, options);
  expect((await locks.once("order", () => mail({ wait: 0 }))).value).toEqual(RUNNING);
  expect(await locks.withLock("a", () => mail())).toEqual(RUNNING);
  expect(await locks.singleFlight("a", () => mail(), { cacheFor: "1s" })).toEqual(RUNNING);
});

test("a call never waits for its own enclosing run", async () => {
  const { locks, clock } = await setUpSimulated();
  const startedAt = clock.now();
  const inItself = (options) => locks.once("k", () => locks.once("k", expect.unreachable, options));
  expect(await failure(inItself())).toMatchObject({
    ...BUSY,
    message: expect.stringContaining("enclosing run"),
  });
  expect((await inItself({ wait: "1min" })).value).toEqual(RUNNING);
  expect(clock.now() - startedAt).toBeLessThan(100);
});

test("a call does not run under the key of the transaction around it", async () => {
  const { locks } = await setUpSimulated();
  const inner = () => locks.once("k", expect.unreachable);
  expect(await failure(transaction(locks, "wallet", inner, { once: "k" }))).toMatchObject(BUSY);
  expect(await locks.peek("k")).toEqual({ status: "absent" });
});

test("a step outlasts every guard around it, unless it chose its `remember`", async () => {
  const { locks } = await setUpSimulated();
  async function steps() {
    await locks.once("step", () => 1);
    await locks.onceEach(["item"], () => 1);
    await locks.once("chosen", () => 1, { remember: "1h" });
    await sleep(45_000);
  }
  await locks.once("outer", () => locks.once("middle", steps, { remember: "1min" }), { remember: "30d" });
  const leftOf = async (key) => (await locks.peek(key)).remainingMs;
  expect(await leftOf("step")).toBeGreaterThan(await leftOf("outer"));
  expect(await leftOf("item")).toBeGreaterThan(await leftOf("outer"));
  expect(await leftOf("chosen")).toBeLessThan(HOUR);
});

test("work in the background has steps too, and work after the guard's end has none", async () => {
  const { locks } = await setUpSimulated();
  const stepAfter = (ms, key) => sleep(ms).then(() => locks.once(key, () => 1));
  const work = (lease) => {
    lease.holdUntil(stepAfter(100, "held"));
    stepAfter(500, "after");
  };
  await locks.once("outer", work, { remember: "30d" });
  await sleep(1000);
  expect((await locks.peek("held")).remainingMs).toBeGreaterThan(30 * DAY);
  expect((await locks.peek("after")).remainingMs).toBeLessThan(DAY);
});

test("a webhook that is retried after 25 hours does not charge again", async () => {
  const { locks, clock } = await setUpSimulated();
  const charge = vi.fn();
  const mail = vi.fn().mockRejectedValueOnce(new Error("Mail is down."));
  const guard = webhookGuard(locks, { name: "shop", verify: () => true, key: () => "evt" }, async () => {
    await locks.once("charge", charge);
    await locks.once("mail", mail);
    return new Response("ok");
  });
  const deliver = () => guard(new Request("http://localhost/", { method: "POST" }));
  await expect(deliver()).rejects.toThrow("Mail is down.");
  await clock.pass(25 * HOUR);
  expect((await deliver()).status).toBe(200);
  expect(charge).toHaveBeenCalledTimes(1);
  expect(mail).toHaveBeenCalledTimes(2);
});

test.each([
  ["`once`", (locks) => locks.once("credit", () => new Date(5))],
  ["a transaction", (locks) => transaction(locks, "balance", () => new Date(5), { once: "credit" })],
])("a record from %s that a step replays lasts as long as the step's guard", async (_, returnPage) => {
  const { locks } = await setUpSimulated();
  await returnPage(locks);
  const before = await locks.peek("credit");
  const handler = () =>
    locks.once("credit", expect.unreachable).then(() => new Response(null, { status: 500 }));
  const deliver = webhookGuard(locks, { name: "pay", verify: () => true, key: () => "evt" }, handler);
  await deliver(new Request("http://localhost/", { method: "POST", body: "{}" }));
  await sleep(3 * DAY);
  const after = await locks.peek("credit");
  expect(after).toMatchObject({ status: "done", token: before.token, value: new Date(5) });
  expect(after.remainingMs).toBeGreaterThan(DAY);
});

test("a replay never shortens a record, and lengthens none outside a guard or with its own `remember`", async () => {
  const { locks } = await setUpSimulated();
  await locks.once("long", () => 1, { remember: "30d" });
  await locks.once("short", () => 1, { remember: "1h" });
  await locks.once("short", expect.unreachable);
  await locks.once("guard", async () => {
    await locks.once("long", expect.unreachable);
    await locks.once("short", expect.unreachable, { remember: "1h" });
  });
  expect((await locks.peek("long")).remainingMs).toBeGreaterThan(29 * DAY);
  expect((await locks.peek("short")).remainingMs).toBeLessThanOrEqual(HOUR);
});
