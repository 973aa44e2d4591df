import { expect } from "vitest";

/** On the simulated clock, if the test has one. */
export const sleep = (ms, value) => new Promise((resolve) => setTimeout(resolve, ms, value));

/** Repeats an assertion until it passes. Unlike `expect.poll`, it also works on the simulated clock. */
export async function until(assertion, limitMs = 15_000) {
  for (const deadline = Date.now() + limitMs; Date.now() < deadline; await sleep(10)) {
    try {
      return await assertion();
    } catch {
      // The last try, below, reports the failure.
    }
  }
  return assertion();
}

export const range = (length) => Array.from({ length }, (_, index) => index);

/** The error that a promise rejects with. */
export const failure = (promise) =>
  promise.then(
    () => expect.unreachable("expected a rejection"),
    (error) => error,
  );

export const aborted = (signal) =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener("abort", resolve)));

/** A promise and its resolver, for holding a callback open. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

export const holdersOf = async (locks, name) => (await locks.inspect(name)).holders;

export const untilFree = (locks, name) => until(async () => expect(await holdersOf(locks, name)).toEqual([]));

export const untilWaiting = (locks, name, count) =>
  until(async () => expect((await locks.inspect(name)).waiters).toBe(count));

export const lostBecause = (reason) => ({ name: "LeaseLostError", reason });
export const invalid = (argument) => ({ name: "InvalidArgumentError", argument });
export const BUSY = { name: "LockBusyError" };
export const UNAVAILABLE = { name: "RedisUnavailableError" };

/** Rewrites a multi-lock's record without its list of names, as if that were too long to store. */
export async function dropNames(site, name) {
  const key = `edgelock:lock:{${name}}`;
  await site.command("SET", key, (await site.command("GET", key)).replace(/\{[^}]*\}/g, "{}"));
}

/** Fills the database with another program's keys. */
export async function addOtherKeys(site, thousands) {
  for (const batch of range(thousands)) {
    await site.command("MSET", ...range(1000).flatMap((index) => [`other:${batch}:${index}`, "x"]));
  }
}

export const RUNNING = { status: "running", retryAfterMs: expect.any(Number) };
