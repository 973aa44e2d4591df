/** The other files here prove nothing unless the simulated Worker can fail a program. */
import { expect, test } from "vitest";
import { failure, range, sleep } from "../support/helpers.js";
import { setUpProcess, setUpWorker } from "../support/simulated-platform.js";
import { TOO_MANY_SUBREQUESTS } from "../support/worker-limits.js";
import { outcomeOf, tally } from "./scenes.js";

test("each invocation gets 50 subrequests, also from its timers", async () => {
  const { invoke } = await setUpWorker();
  const fetchFromTimers = ({ fetchFor }) => {
    const send = () =>
      fetchFor(1).then(
        ({ status }) => status,
        ({ message }) => message,
      );
    return Promise.all(
      range(52).map((ms) => new Promise((resolve) => setTimeout(() => resolve(send()), ms))),
    );
  };
  for (const { result } of [invoke(fetchFromTimers), invoke(fetchFromTimers)]) {
    expect(tally(await result)).toEqual({ 200: 50, [TOO_MANY_SUBREQUESTS]: 2 });
  }
});

test("the work's own fetches and the client's spend one budget", async () => {
  const { invoke } = await setUpWorker();
  const call = invoke(async ({ locks, fetchFor }) => {
    await Promise.all(range(50).map(() => fetchFor(1)));
    return locks.acquire("a");
  });
  expect(await outcomeOf(call)).toBe("RedisUnavailableError: subrequests");
});

test("fetches past the sixth wait for a connection, first come first served", async () => {
  const { invoke, clock } = await setUpWorker();
  const began = clock.now();
  const { result } = invoke(({ fetchFor }) =>
    Promise.all(
      [100, ...Array(5).fill(900), 30, 10].map((ms) => fetchFor(ms).then(() => clock.now() - began)),
    ),
  );
  expect(await result).toEqual([100, 900, 900, 900, 900, 900, 130, 140]);
});

test("an abort gives up a connection, or a place in the queue", async () => {
  const { invoke, clock } = await setUpWorker();
  const began = clock.now();
  const call = invoke(async ({ fetchFor }) => {
    const abortedAfter = (ms) => failure(fetchFor(5000, { signal: AbortSignal.timeout(ms) }));
    for (const _ of range(5)) fetchFor(5000);
    const [connected, queued] = [abortedAfter(200), abortedAfter(100)];
    await fetchFor(10);
    return { errors: [(await connected).name, (await queued).name], seventhMs: clock.now() - began };
  });
  expect(await call.result).toEqual({ errors: ["TimeoutError", "TimeoutError"], seventhMs: 210 });
  expect(call).toMatchObject({ connected: 5, queued: 0 });
});

test("a fetch that no invocation pays for is refused", async () => {
  await setUpWorker();
  await expect(fetch("https://origin.test/")).rejects.toThrow("outside any invocation");
});

test("a killed invocation sends nothing more", async () => {
  const { invoke, clock } = await setUpWorker();
  const call = invoke(({ locks }) => locks.withLock("a", () => sleep(5000)));
  await clock.pass(1000);
  call.kill();
  await clock.pass(60_000);
  expect(call.requests).toBe(1);
});

test("a timer keeps a process alive, unless it is unreferenced, cleared or past", async () => {
  const { invoke, clock } = await setUpProcess();
  const timer = () => setTimeout(() => {}, 100);
  const waiting = invoke(timer);
  const unreferenced = invoke(() => timer().unref());
  const cleared = invoke(() => clearTimeout(timer()));
  await cleared.result;
  expect(waiting.keepsProcessAlive).toBe(true);
  expect(unreferenced.keepsProcessAlive).toBe(false);
  expect(cleared.keepsProcessAlive).toBe(false);
  await clock.pass(101);
  expect(waiting.keepsProcessAlive).toBe(false);
});
