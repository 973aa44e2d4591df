/** Milliseconds on a clock that nobody can set. Only differences mean anything. */
export const now = (): number => performance.now();

export const ignore = (): undefined => {};

/** Settles with `work`, unless `ms` pass or `signal` aborts first. It leaves no timer or listener behind. */
export async function within<T>(
  work: Promise<T>,
  ms: number,
  onTime: () => T,
  signal?: AbortSignal,
): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let onAbort: () => void = ignore;
  const timeUp = new Promise((resolve, reject) => {
    timer = setTimeout(resolve, ms);
    onAbort = () => reject(signal?.reason);
    if (signal?.aborted) onAbort();
    signal?.addEventListener("abort", onAbort);
  });
  try {
    return await Promise.race([work, timeUp.then(onTime)]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", onAbort);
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

/** Vercel's Edge runtime has no `AbortSignal.any`. */
export function eitherAborted(first: AbortSignal, second: AbortSignal): AbortSignal {
  const either = new AbortController();
  for (const signal of [first, second]) {
    if (signal.aborted) either.abort(signal.reason);
    signal.addEventListener("abort", () => either.abort(signal.reason), { signal: either.signal });
  }
  return either.signal;
}
