/** Milliseconds on a clock that nobody can set. Only differences mean anything. */
export const now = (): number => performance.now();

export const ignore = (): undefined => {};

export function deferred<T>(): { promise: Promise<T>; resolve: (value: T) => void } {
  let resolve: (value: T) => void = ignore;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** Node.js warns of a leak at a signal's eleventh listener, so all that wait on one signal share a listener. */
const waitersOn = new WeakMap<AbortSignal, { waiters: Set<() => void>; wakeAll(): void }>();

function listenerOf(signal: AbortSignal): { waiters: Set<() => void>; wakeAll(): void } {
  const waiters = new Set<() => void>();
  // Not by the listener's `this`, which Workers set only from the compatibility date 2025-08-01.
  const wakeAll = (): void => waiters.forEach((wake) => void wake());
  waitersOn.set(signal, { waiters, wakeAll });
  return { waiters, wakeAll };
}

/** Settles with `work`, unless `signal` aborts first. It leaves no listener behind. */
export async function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return work;
  const { waiters, wakeAll } = waitersOn.get(signal) ?? listenerOf(signal);
  let wake: () => void = ignore;
  const aborted = new Promise<never>((_, reject) => {
    wake = () => reject(signal.reason);
  });
  if (signal.aborted) wake();
  waiters.add(wake);
  signal.addEventListener("abort", wakeAll);
  try {
    return await Promise.race([work, aborted]);
  } finally {
    waiters.delete(wake);
    if (waiters.size === 0) signal.removeEventListener("abort", wakeAll);
  }
}

/** The same, and settles with `onTime` if `ms` pass first. It leaves no timer behind. */
export async function within<T>(
  work: Promise<T>,
  ms: number,
  onTime: () => T,
  signal?: AbortSignal,
): Promise<T> {
  const timeUp = deferred<void>();
  const timer = setTimeout(timeUp.resolve, ms);
  try {
    return await unlessAborted(Promise.race([work, timeUp.promise.then(onTime)]), signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Rejects with the signal's reason if it aborts first. */
export const sleep = (ms: number, signal?: AbortSignal): Promise<void> =>
  within(new Promise<void>(ignore), ms, ignore, signal);

/** A timer that does not keep a Node.js process alive. Returns the function that cancels it. */
export function backgroundTimer(ms: number, callback: () => void): () => void {
  const timer = setTimeout(callback, ms);
  timer.unref?.();
  return () => clearTimeout(timer);
}

/** A controller that `signal` aborts too. Vercel's Edge runtime has no `AbortSignal.any`. */
export function abortedWith(signal: AbortSignal): AbortController {
  const controller = new AbortController();
  const follow = (): void => controller.abort(signal.reason);
  if (signal.aborted) follow();
  signal.addEventListener("abort", follow, { signal: controller.signal });
  return controller;
}
