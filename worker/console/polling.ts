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
  /** How long to wait after an answer. With none, the next read is when the inputs change. */
  everyMs?(value: T): number;
  isPaused: boolean;
}

const RETRY_MS = 3000;

/** A value of the browser's, which `read` gives afresh whenever `target` fires `event`. */
export function useLive<T>(read: () => T, target: EventTarget, event: string): T {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = (): void => setValue(read());
    update();
    target.addEventListener(event, update);
    return () => target.removeEventListener(event, update);
  }, []);
  return value;
}

/** Reads now, whenever `inputs` change, and at intervals. Reads are billed, so a hidden tab makes none. */
export function usePolling<T>({ read, everyMs, isPaused }: Polling<T>, inputs: unknown[]): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({});
  const isHidden = useLive(() => document.hidden, document, "visibilitychange");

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
      const nextMs = outcome.value ? everyMs?.(outcome.value) : RETRY_MS;
      if (!isPaused && nextMs !== undefined) timer = setTimeout(poll, nextMs);
    }
    if (!isHidden) poll();
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [isHidden, isPaused, ...inputs]);
  return polled;
}

/** `value`, once it has stopped changing for `quietMs`. Until that first happens, `initial`. */
export function useSettled<T>(value: T, quietMs: number, initial: T = value): T {
  const [settled, setSettled] = useState(initial);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), quietMs);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
