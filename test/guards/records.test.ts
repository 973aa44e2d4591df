import { idempotencyGuard, webhookGuard } from "edgelock/http";
import { describe, expect, test } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { holdBack, loseReply, loseRequest } from "../support/faults.js";
import { failure, gate, holdersOf, invalid, lostBecause, sleep } from "../support/helpers.js";

const post = () =>
  new Request("https://shop.example/", { method: "POST", headers: { "idempotency-key": "42" }, body: "{}" });
const OPTIONS = { label: "billing; 中" };
const respond = (work) => async () => new Response(await work());
const STORED_RESPONSE = { status: 200, headers: expect.any(Array), body: btoa("paid") };

const GUARDS = [
  { which: undefined, value: "paid", run: (locks, work) => locks.once("42", work, OPTIONS) },
  {
    which: { kind: "singleFlight" },
    value: "paid",
    run: (locks, work) => locks.singleFlight("42", work, { ...OPTIONS, cacheFor: "1h" }),
  },
  {
    which: { kind: "webhook", name: "stripe:eu" },
    value: STORED_RESPONSE,
    run: (locks, work) =>
      webhookGuard(
        locks,
        { ...OPTIONS, name: "stripe:eu", verify: () => true, key: () => 42 },
        respond(work),
      )(post()),
  },
  ...[{}, { name: "mail" }].map((named) => ({
    which: { kind: "request", scope: ["user", 7], ...named },
    value: STORED_RESPONSE,
    run: (locks, work) =>
      idempotencyGuard(locks, { ...OPTIONS, ...named, scope: () => ["user", 7] }, respond(work))(post()),
  })),
];

describe.each(GUARDS)("$which", ({ which, value, run }) => {
  const kind = which?.kind ?? "once";

  test("is absent, running and done, and runs again once forgotten", async () => {
    const { site, locks } = await setUpSimulated();
    expect([await locks.peek("42", which), await locks.forget("42", which)]).toEqual([
      { status: "absent" },
      false,
    ]);
    expect(await site.command("DBSIZE")).toBe(0);

    const running = run(locks, () => sleep(5000, "paid"));
    const seen = await sleep(2000).then(() => locks.peek(42, which));
    expect(seen).toMatchObject({ status: "running", token: site.events[0].token, ...OPTIONS });
    expect([Math.round(seen.heldMs / 1000), seen.heldMs + seen.remainingMs]).toEqual([2, 30_000]);
    expect(await locks.forget("42", which)).toBe(false);

    await running;
    await run(locks, expect.unreachable);
    expect(site.events.map((event) => [event.type, event.kind])).toEqual(
      ["acquired", "released", "replayed"].map((type) => [type, kind]),
    );
    expect(await locks.peek("42", which)).toEqual({
      status: "done",
      token: seen.token,
      ranAt: Math.floor(seen.token / 1000),
      value,
      remainingMs: expect.any(Number),
    });
    expect(await locks.forget("42", which)).toBe(true);
    let runs = 0;
    await run(locks, () => String(++runs));
    expect(runs).toBe(1);
  });

  test("a stuck claim is listed, and can be freed", async () => {
    const { locks } = await setUpSimulated();
    const stuck = gate();
    const first = run(locks, () => stuck.opened).catch(() => {});
    const listed = await sleep(100).then(() => locks.list({ kind }));
    expect(listed.locks).toMatchObject([{ holders: [{ ...OPTIONS, mode: "write", holds: 1 }], waiters: 0 }]);
    expect((await locks.list()).locks).toEqual([]);

    const [{ name, holders }] = listed.locks;
    expect(await locks.forceRelease(name, { token: holders[0].token })).toBe(false);
    expect(await locks.forceRelease(name, { token: holders[0].token, kind })).toBe(true);
    stuck.open("late");
    await first;
    expect(await locks.peek("42", which)).toEqual({ status: "absent" });
  });
});

test("peek gives a richer value, and none where none is stored", async () => {
  const { locks } = await setUpSimulated();
  await locks.once("date", () => new Date(5));
  await locks.once("function", () => () => {});
  expect(await locks.peek("date")).toMatchObject({ value: new Date(5) });
  expect(await locks.peek("function")).not.toHaveProperty("value");
  expect(await locks.peek("order:null")).toEqual({ status: "absent" });
});

test.each([loseRequest, loseReply])(
  "after $name, a late copy of forget never removes a newer record",
  async (fault) => {
    const { site, locks } = await setUpSimulated();
    await locks.once("k", () => "old");
    const late = holdBack(fault);
    site.harm("forget", late);
    expect(await locks.forget("k")).toBe(true);
    await locks.once("k", () => "new");
    await sleep(300_000).then(late.deliver);
    expect(await locks.peek("k")).toMatchObject({ value: "new" });
  },
);

test("forget with a token removes only the record that peek showed", async () => {
  const { locks } = await setUpSimulated();
  await locks.once("k", () => "old");
  const old = await locks.peek("k");
  await locks.forget("k");
  await locks.once("k", () => "new");
  expect(await locks.forget("k", { token: old.token })).toBe(false);
  const { token, value } = await locks.peek("k");
  expect(value).toBe("new");
  expect(await failure(locks.forget("k", { token: null }))).toMatchObject(invalid("token"));
  expect(await locks.forget("k", { token: String(token) })).toBe(true);
});

test("a late copy of a run's record does not undo forget", async () => {
  const { site, locks } = await setUpSimulated();
  const late = holdBack(loseReply);
  site.harm("complete", late);
  await locks.once("k", () => "old");
  await locks.forget("k").then(late.deliver);
  expect(await locks.peek("k")).toEqual({ status: "absent" });
});

test("a `which` that cannot name one record is refused", async () => {
  const { locks } = await setUpSimulated();
  const cases = [
    ["kind", { kind: "lock" }],
    ["kind", { kind: "cache" }],
    ["name", { kind: "webhook" }],
    ["name", { name: "stripe" }],
    ["scope", { kind: "request" }],
    ["scope", { scope: "u1" }],
  ];
  for (const [argument, which] of cases)
    expect(await failure(locks.peek("k", which))).toMatchObject(invalid(argument));
});

test("a multi-lock shows its names, and they are freed together", async () => {
  const { locks } = await setUpSimulated();
  const lease = await locks.acquire(["b {1}", "a", "中"]);
  await locks.tryAcquire("a");
  const [{ names, token }] = await holdersOf(locks, "a");
  expect(names).toEqual(["a", "b {1}", "中"]);
  expect(await locks.forceRelease(names, { token })).toBe(true);
  expect((await locks.list()).locks).toEqual([]);
  expect(await failure(lease.checkpoint())).toMatchObject(lostBecause("forced"));
});
