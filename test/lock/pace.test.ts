/** When waiters poll, once a lock has learnt its holds. The bounds are loose, so that the policy can be tuned. */
import { expect, test } from "vitest";
import { scriptNameOf } from "../../tooling/scripts.js";
import { setUpSimulated } from "../support/clock.js";
import { BUSY, failure, range, sleep } from "../support/helpers.js";

const ROUND_TRIP_MS = 10;
const PATIENT = { ttl: "1h", wait: "1h" };

const times = (count, value) => Array(count).fill(value);
const gapsOf = (moments) => moments.slice(1).map((moment, index) => moment - moments[index]);

async function setUpPace() {
  const { site, locks, clock } = await setUpSimulated({ roundTripMs: ROUND_TRIP_MS, ...PATIENT });

  /** A caller of its own. `polls` are the moments at which its tries reached Redis. */
  function newWaiter() {
    const polls = [];
    const client = site.client();
    function exec(command) {
      if (scriptNameOf(command) === "acquire") polls.push(clock.now() + ROUND_TRIP_MS / 2);
      return client.exec(command);
    }
    return { polls, locks: site.locks({ redis: { exec }, ...PATIENT }) };
  }

  async function teach(name, holdsMs) {
    for (const ms of holdsMs) await locks.withLock(name, () => sleep(ms));
  }

  /** One waiter arrives just as a hold begins. `idleMs` is how long nobody works between the two. */
  async function waitBehind(name, holdMs) {
    const holder = await locks.acquire(name);
    const endedAt = sleep(holdMs).then(() => holder.release().then(clock.now));
    const { polls, locks: own } = newWaiter();
    const enteredAt = await own.withLock(name, clock.now);
    return { polls, idleMs: enteredAt - (await endedAt) };
  }

  return { site, locks, clock, newWaiter, teach, waitBehind };
}

test.each([200, 800])("steady holds of %i ms are met by a poll just after they end", async (holdMs) => {
  const { teach, waitBehind } = await setUpPace();
  await teach("a", times(60, holdMs));
  const taught = await waitBehind("a", holdMs);
  const untaught = await waitBehind("b", holdMs);
  expect(taught.polls.length).toBeLessThanOrEqual(4);
  expect(taught.polls.length).toBeLessThan(untaught.polls.length);
  expect(taught.idleMs).toBeLessThan(holdMs / 5);
});

test("varied holds are polled sooner than steady ones of the same mean", async () => {
  const { teach, waitBehind } = await setUpPace();
  await teach("steady", times(60, 400));
  await teach("varied", times(30, [200, 600]).flat());
  const [steady] = gapsOf((await waitBehind("steady", 400)).polls);
  const [varied] = gapsOf((await waitBehind("varied", 400)).polls);
  expect(varied).toBeLessThan(steady * 0.9);
});

test.each([
  ["after many short ones", times(30, 50)],
  ["as a lock's first", []],
])("one very long hold %s does not slow the next waiter", async (_, before) => {
  const { teach, waitBehind } = await setUpPace();
  await teach("a", [...before, 60_000]);
  expect((await waitBehind("a", 50)).idleMs).toBeLessThan(100);
});

test("a lock whose holds become short finds out within a few of them", async () => {
  const { teach, waitBehind } = await setUpPace();
  await teach("a", [...times(60, 900), ...times(6, 20)]);
  expect((await waitBehind("a", 20)).idleMs).toBeLessThan(200);
});

test("a hold far shorter than the usual leaves the lock idle for seconds at most", async () => {
  const { teach, waitBehind } = await setUpPace();
  await teach("a", times(40, 120_000));
  expect((await waitBehind("a", 100)).idleMs).toBeLessThan(5000);
});

test("behind a hold that overruns, polls thin out, yet its end is noticed within seconds", async () => {
  const { teach, waitBehind } = await setUpPace();
  await teach("a", times(30, 50));
  const gaps = gapsOf((await waitBehind("a", 120_000)).polls);
  expect(gaps.at(-1)).toBeGreaterThan(10 * gaps[0]);
  expect(Math.max(...gaps)).toBeLessThan(10_000);
});

test("a wait of a minute fits a free Worker's 50 subrequests, and ends on time", async () => {
  const { locks, clock, newWaiter } = await setUpPace();
  await locks.acquire("a");
  const { polls, locks: own } = newWaiter();
  const startedAt = clock.now();
  expect(await failure(own.acquire("a", { wait: "1min" }))).toMatchObject(BUSY);
  expect(polls.length).toBeLessThanOrEqual(50);
  expect(Math.abs(clock.now() - startedAt - 60_000)).toBeLessThan(10 * ROUND_TRIP_MS);
});

test("a queue sleeps by its places: few polls each, and little idle time in all", async () => {
  const { clock, newWaiter, teach } = await setUpPace();
  await teach("a", times(60, 100));
  const waiters = range(30).map(newWaiter);
  const startedAt = clock.now();
  await Promise.all(waiters.map(({ locks }) => locks.withLock("a", () => sleep(100), { fair: true })));

  const firstSleepOf = (place) => gapsOf(waiters[place].polls)[0];
  expect(firstSleepOf(8)).toBeGreaterThan(3 * firstSleepOf(1));
  expect(waiters.flatMap(({ polls }) => polls).length / waiters.length).toBeLessThan(8);
  expect(clock.now() - startedAt).toBeLessThan(1.3 * waiters.length * (100 + ROUND_TRIP_MS));
});
