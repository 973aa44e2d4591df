/** The clock behind `clock.ts`: fake timers that advance by themselves between pieces of real work. */
import { AsyncLocalStorage } from "node:async_hooks";
import { constants, setPriority } from "node:os";
import { expect, onTestFinished, vi } from "vitest";
import { sleep } from "./helpers.js";

const { setTimeout: realTimeout } = globalThis;
const realWork = new AsyncLocalStorage();
let current;

function fakeGlobals(track) {
  const digest = crypto.subtle.digest.bind(crypto.subtle);
  let seed = 20_260_426;
  vi.useFakeTimers({
    shouldClearNativeTimers: true,
    toFake: ["setTimeout", "clearTimeout", "setInterval", "clearInterval", "Date", "performance"],
  });
  // The engines' own timers stay real. The embedded one would wake ten times in every simulated second.
  const { setTimeout: fakeTimeout } = globalThis;
  globalThis.setTimeout = Object.assign(
    (...args) => (realWork.getStore() ? realTimeout : fakeTimeout)(...args),
    fakeTimeout,
  );
  const spies = [
    vi.spyOn(crypto.subtle, "digest").mockImplementation((...args) => track(() => digest(...args))),
    vi.spyOn(AbortSignal, "timeout").mockImplementation((ms) => {
      const timeout = new AbortController();
      setTimeout(() => timeout.abort(new DOMException("The operation timed out.", "TimeoutError")), ms);
      return timeout.signal;
    }),
    vi.spyOn(Math, "random").mockImplementation(() => {
      seed = (seed * 48_271) % 2_147_483_647;
      return seed / 2_147_483_647;
    }),
    vi.spyOn(expect, "poll").mockImplementation(() => {
      throw new Error("expect.poll waits in real time, while simulated time races on. Use `until`.");
    }),
  ];
  return () => {
    for (const spy of spies) spy.mockRestore();
    globalThis.setTimeout = fakeTimeout;
    vi.useRealTimers();
  };
}

function startClock() {
  // These tests use all the processor that they get, and would starve those that must keep real time.
  setPriority(constants.priority.PRIORITY_LOW);
  const inFlight = new Set();
  let isStopped = false;

  function track(work) {
    const tracked = realWork.run(true, work).finally(() => inFlight.delete(tracked));
    inFlight.add(tracked);
    return tracked;
  }

  async function flow() {
    // Each turn of the event loop lets every promise that can settle do so before time moves.
    for (await new Promise(setImmediate); !isStopped; await new Promise(setImmediate)) {
      if (inFlight.size > 0) await Promise.allSettled(inFlight);
      else if (vi.getTimerCount() > 0) vi.advanceTimersToNextTimer();
      else await new Promise((resolve) => realTimeout(resolve, 1));
    }
  }

  const restore = fakeGlobals(track);
  const startedAt = Date.now();
  const clock = {
    /** Milliseconds since the clock started. */
    now: () => Date.now() - startedAt,
    /** Both resolve `ms` later: `sleep` reads better in a holder's work, and `pass` in the test itself. */
    sleep,
    pass: sleep,
    /** Settles with `work`, or fails if that takes more than `limitMs` of simulated time. */
    run: (work, limitMs = 3_600_000) =>
      new Promise((resolve, reject) => {
        const limit = setTimeout(() => reject(new Error(`Still pending after ${limitMs} ms.`)), limitMs);
        work.finally(() => clearTimeout(limit)).then(resolve, reject);
      }),
    /** Holds time still until an async function that does real work, such as a fetch, has ended. */
    track,
    /** How many timers are set. */
    timers: () => vi.getTimerCount(),
    async stop() {
      isStopped = true;
      do {
        await Promise.allSettled(inFlight);
        await new Promise(setImmediate);
      } while (inFlight.size > 0);
    },
  };
  onTestFinished(async () => {
    await clock.stop();
    restore();
    current = undefined;
  });
  flow();
  return clock;
}

/** The current test's clock, which all of its simulated sites share. The first call starts it. */
export function useClock() {
  current ??= startClock();
  return current;
}
