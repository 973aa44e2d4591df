import { expect, test } from "vitest";
import { setUpSimulated, startSimulatedSite } from "../support/clock.js";
import { hang, holdBack, loseReply, loseRequest } from "../support/faults.js";
import { BUSY, failure, invalid, range, sleep } from "../support/helpers.js";

/** Each call has a client of its own. `runs` are when each run began and ended, and whose it was. */
async function setUpBurst(workMs = 100) {
  const { site, clock } = await setUpSimulated({ roundTripMs: 20 });
  const runs = [];
  async function call(who, atMs, { work, subrequests, redis = site.client(), ...options } = {}) {
    await sleep(atMs);
    async function run() {
      const record = { who, from: clock.now() };
      runs.push(record);
      await sleep(workMs).then(work);
      record.to = clock.now();
      return who;
    }
    const result = await site
      .locks({ redis, subrequests })
      .debounce("k", run, { quietFor: "1s", ...options });
    if (result.status === "superseded")
      expect(runs.some(({ from, to }) => from >= atMs && to <= clock.now())).toBe(true);
    return result;
  }
  return { site, runs, call };
}

test("of a burst, the last runs after the quiet, and the others are superseded once it has finished", async () => {
  const { site, runs, call } = await setUpBurst();
  const results = await Promise.all(range(5).map((who) => call(who, 300 * who)));
  expect(results).toEqual([...Array(4).fill({ status: "superseded" }), { status: "ran", value: 4 }]);
  expect(runs).toHaveLength(1);
  expect(runs[0].from).toBeGreaterThanOrEqual(2200);
  expect(runs[0].from).toBeLessThan(2300);
  expect(site.requests.length).toBeLessThan(25);
});

test("a call during a run gets a run of its own, after that one", async () => {
  const { runs, call } = await setUpBurst(40_000);
  expect(await Promise.all([call(0, 0), call(1, 1500)])).toMatchObject([{ value: 0 }, { value: 1 }]);
  expect(runs[1].from).toBeGreaterThanOrEqual(runs[0].to);
});

test.each([
  ["throws", () => ({ work: () => JSON.parse("{") })],
  ["aborts", () => ({ signal: AbortSignal.timeout(900) })],
  ["dies while it runs", () => ({ work: hang, ttl: "2s", heartbeat: false })],
  [
    "dies while it waits",
    (site, polls = 0) => ({ redis: { exec: (command) => (polls++ ? hang() : site.client().exec(command)) } }),
  ],
])("if the last caller %s, the one before it runs", async (_, fate) => {
  const { site, call } = await setUpBurst();
  call(2, 400, fate(site)).catch(() => {});
  expect(await Promise.all([call(0, 0), call(1, 200)])).toEqual([
    { status: "superseded" },
    { status: "ran", value: 1 },
  ]);
});

test("under calls that never stop, one runs when its wait ends, and runs never overlap", async () => {
  const { runs, call } = await setUpBurst(700);
  await Promise.all(range(30).map((who) => call(who, 300 * who, { wait: "3s" })));
  expect(runs[0]).toMatchObject({ who: 0 });
  expect(runs[0].from).toBeLessThan(3100);
  expect(runs.length).toBeLessThan(5);
  for (const [index, { from }] of runs.slice(1).entries())
    expect(from).toBeGreaterThanOrEqual(runs[index].to);
});

test.each(
  [15_000, 16_300, 70_000, 780_000].flatMap((runMs) => [
    [runMs, Infinity],
    [runMs, 50],
  ]),
)(
  "behind a run of %i ms, with %d subrequests, the last call is the one that runs",
  async (runMs, subrequests) => {
    const { runs, call } = await setUpBurst();
    const options = { quietFor: "2s", subrequests };
    const first = call("first", 0, { ...options, work: () => sleep(runMs) });
    await Promise.all([first, ...range(3).map((who) => call(who, 2500 + 500 * who, options))]);
    expect(runs.map(({ who }) => who)).toEqual(["first", 2]);
  },
);

test("if the last caller dies in a long sleep, the one before it runs before its own wait is over", async () => {
  const { site, runs, call } = await setUpBurst();
  const dying = { exec: (command) => (runs[0]?.to ? hang() : site.client().exec(command)) };
  const options = { subrequests: 10, ttl: "5s", maxHold: "10s" };
  call("first", 0, { work: () => sleep(5000) });
  call("last", 2000, { subrequests: 10, redis: dying }).catch(() => {});
  expect(await call("earlier", 1500, options)).toEqual({ status: "ran", value: "earlier" });
});

test("inside its own work it is an error at once, unless it is on another database", async () => {
  const { site, locks, clock } = await setUpSimulated();
  const elsewhere = (await startSimulatedSite()).locks();
  const debounce = (on, work) => on.debounce("k", work, { quietFor: "1s" });
  const error = await failure(debounce(locks, () => debounce(site.locks(), expect.unreachable)));
  expect(error).toMatchObject({ ...BUSY, message: expect.stringContaining("enclosing run") });
  expect(clock.now()).toBeLessThan(1500);
  expect((await debounce(locks, () => debounce(elsewhere, () => 1))).value).toEqual({
    status: "ran",
    value: 1,
  });
});

test("a quiet of minutes is kept, within a free Worker's subrequests", async () => {
  const { site, runs, call } = await setUpBurst();
  await Promise.all([call(0, 0, { quietFor: "5min" }), call(1, 5000, { quietFor: "5min" })]);
  expect(runs).toMatchObject([{ who: 1 }]);
  expect(site.requests.length).toBeLessThan(35);
});

test.each([loseRequest, loseReply])(
  "after $name, a late copy of an early call is not taken for the last",
  async (fault) => {
    const { site, runs, call } = await setUpBurst();
    const late = holdBack(fault);
    site.harm("debounce", late);
    await Promise.all([call(0, 0), call(1, 300), sleep(600).then(late.deliver)]);
    await late.deliver();
    expect(await call(2, 0)).toMatchObject({ status: "ran" });
    expect(runs).toMatchObject([{ who: 1 }, { who: 2 }]);
  },
);

test("`quietFor` is needed", async () => {
  const { locks } = await setUpSimulated();
  expect(await failure(locks.debounce("k", () => 1))).toMatchObject(invalid("quietFor"));
});
