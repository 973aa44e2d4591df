import { idempotencyGuard } from "edgelock/http";
import { describe, expect, test, vi } from "vitest";
import { setUpSimulated } from "../support/clock.js";
import { loseRequest } from "../support/faults.js";
import { BUSY, failure, invalid, range, sleep, UNAVAILABLE } from "../support/helpers.js";

const DOWN = new Error("The source is down.");
const down = () => Promise.reject(DOWN);

test("a batch's items with no key fail, and the others run", async () => {
  const { locks } = await setUpSimulated();
  const failed = { status: "failed", error: invalid("key") };
  const keys = [undefined, "a", ["ship", null], "ship:undefined", "b"];
  expect(await locks.onceEach(keys, (key) => key)).toMatchObject([
    failed,
    { value: "a" },
    failed,
    failed,
    { value: "b" },
  ]);
});

describe("`staleFor` with the source down", () => {
  async function setUpStale() {
    const { site, locks, clock } = await setUpSimulated();
    const get = (load) => locks.singleFlight("k", load, { cacheFor: "1s", staleFor: "1h" });
    await get(() => new Date(7));
    await clock.pass(2000);
    return { site, locks, clock, get };
  }

  test("gives each caller the stale value and an event, until that has run out too", async () => {
    const { site, clock, get } = await setUpStale();
    for (const _ of range(3)) expect(await get(down)).toEqual(new Date(7));
    const event = { kind: "singleFlight", name: "k", error: { name: "LoadFailedError", cause: DOWN } };
    expect(site.events.filter(({ type }) => type === "error")).toMatchObject([event, event, event]);
    await clock.pass(3_600_000);
    expect(await failure(get(down))).toBe(DOWN);
  });

  test("gives no value that was invalidated during the load", async () => {
    const { locks, get } = await setUpStale();
    expect(await failure(get(() => locks.invalidate("k").then(down)))).toBe(DOWN);
  });

  test("hides no redirect", async () => {
    const { get } = await setUpStale();
    const redirect = Response.redirect("http://localhost/moved");
    expect(await failure(get(() => Promise.reject(redirect)))).toBe(redirect);
  });
});

describe("a waiter behind a slow load", () => {
  async function setUpSlow() {
    const { site, locks, clock } = await setUpSimulated();
    const get = (load, options) => locks.singleFlight("k", load, { cacheFor: "1ms", ...options });
    const loading = get(() => sleep(120_000, "slow"));
    await sleep(100);
    return { site, clock, get, loading };
  }

  test("waits for as long as the load is alive, unless it chose a `wait`", async () => {
    const { get } = await setUpSlow();
    const hasty = failure(get(expect.unreachable, { wait: "5s" }));
    expect(await get(expect.unreachable)).toBe("slow");
    expect(await hasty).toMatchObject(BUSY);
  });

  test("does not wait that long for Redis", async () => {
    const { site, clock, get, loading } = await setUpSlow();
    const startedAt = clock.now();
    const waiting = failure(get(expect.unreachable));
    await sleep(1000);
    site.harm("claim", loseRequest, Infinity);
    expect(await waiting).toMatchObject(UNAVAILABLE);
    expect(clock.now() - startedAt).toBeGreaterThan(40_000);
    expect(clock.now() - startedAt).toBeLessThan(50_000);
    await loading;
  });
});

test("a debounced burst whose work throws runs it twice, and a later call runs it afresh", async () => {
  const { locks } = await setUpSimulated();
  const work = vi.fn(down);
  const call = (fn) => locks.debounce("k", fn, { quietFor: "200ms" });
  const errors = await Promise.all(range(100).map(() => failure(call(work))));
  expect(work).toHaveBeenCalledTimes(2);
  expect(errors.filter((error) => error === DOWN)).toHaveLength(2);
  expect(errors.filter(({ name }) => name === "LoadFailedError")).toHaveLength(98);
  expect(await call(() => 1)).toEqual({ status: "ran", value: 1 });
});

test("a scope may be a whole number, for the guard, `peek` and `forget` alike", async () => {
  const { locks } = await setUpSimulated();
  const post = (scope) =>
    idempotencyGuard(
      locks,
      { scope: () => scope },
      () => new Response("made", { status: 201 }),
    )(new Request("http://localhost/", { method: "POST", headers: { "idempotency-key": "k" } }));
  for (const scope of [42, 0, 7n]) {
    expect((await post(scope)).status).toBe(201);
    expect(await locks.peek("k", { kind: "request", scope: String(scope) })).toMatchObject({
      status: "done",
    });
    expect(await locks.forget("k", { kind: "request", scope })).toBe(true);
  }
  for (const scope of [Number.NaN, 2 ** 53]) expect((await post(scope)).status).toBe(400);
});
