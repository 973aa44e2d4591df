import { expect } from "vitest";

export { setTimeout as sleep } from "node:timers/promises";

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

export const untilFree = (locks, name) => expect.poll(() => holdersOf(locks, name)).toEqual([]);

export const untilWaiting = (locks, name, count) =>
  expect.poll(async () => (await locks.inspect(name)).waiters).toBe(count);

export const lostBecause = (reason) => ({ name: "LeaseLostError", reason });
export const invalid = (argument) => ({ name: "InvalidArgumentError", argument });
export const BUSY = { name: "LockBusyError" };
export const UNAVAILABLE = { name: "RedisUnavailableError" };
