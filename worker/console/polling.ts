import { useEffect, useState } from "preact/hooks";

export interface Polled<T> {
  /** The last good answer, which stays through a failure. */
  value?: T;
  /** When that answer came. */
  at?: number;
  failure?: string;
}

export interface Polling<T> {
  read(): Promise<T>;
  /** How long to wait after an answer. */
  everyMs(value: T): number;
  isPaused: boolean;
}

const RETRY_MS = 3000;

/** Reads now, whenever `inputs` change, and at intervals. Reads are billed, so a hidden tab makes none. */
export function usePolling<T>({ read, everyMs, isPaused }: Polling<T>, inputs: unknown[]): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({});
  const [isHidden, setHidden] = useState(document.hidden);
  useEffect(() => {
    const update = (): void => setHidden(document.hidden);
    document.addEventListener("visibilitychange", update);
    return () => document.removeEventListener("visibilitychange", update);
  }, []);

  useEffect(() => {
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout>;
    async function poll(): Promise<void> {
      const outcome: Polled<T> = await read().then(
        (value) => ({ value, at: Date.now() }),
        (error: Error) => ({ failure: error.message }),
      );
      if (!isCurrent) return;
      setPolled((last) => (outcome.failure ? { ...last, ...outcome } : outcome));
      if (!isPaused) timer = setTimeout(poll, outcome.value ? everyMs(outcome.value) : RETRY_MS);
    }
    if (!isHidden) poll();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [isHidden, isPaused, ...inputs]);
  return polled;
}

/** Whether `limitMs` has passed since `at`, or since the first render if there is no `at` yet. */
export function useIsOlder(at: number | undefined, limitMs: number): boolean {
  const [overdue, setOverdue] = useState<{ at: number | undefined }>();
  useEffect(() => {
    const timer = setTimeout(() => setOverdue({ at }), limitMs);
    return () => clearTimeout(timer);
  }, [at]);
  return overdue !== undefined && overdue.at === at;
}

/** `value`, once it has stopped changing for `quietMs`. */
export function useSettled<T>(value: T, quietMs: number): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), quietMs);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
