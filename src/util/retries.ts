import { now, sleep } from "./time.js";

const MOST_REQUESTS = 15;
const LEAST_TRIES = 4;
/** Workers end background work after 30 s. */
const LONGEST_MS = 29_000;
const [FIRST_PAUSE_MS, LAST_PAUSE_MS] = [200, 7000];

/** Calls `retry` after ever longer pauses, for as long as it resolves to `true`. `spent` and `perTry` count requests. */
export async function retryInBackground(
  retry: () => Promise<boolean>,
  { spent, perTry }: { spent: number; perTry: number },
  withinMs: number,
): Promise<void> {
  const tries = Math.max(LEAST_TRIES, Math.floor((MOST_REQUESTS - spent) / perTry));
  const deadline = now() + Math.min(LONGEST_MS, withinMs);
  for (let done = 0; done < tries; done++) {
    const pauseMs =
      FIRST_PAUSE_MS * (LAST_PAUSE_MS / FIRST_PAUSE_MS) ** (done / (tries - 1)) * (0.9 + Math.random() / 5);
    if (now() + pauseMs > deadline) return;
    await sleep(pauseMs);
    if (!(await retry())) return;
  }
}
