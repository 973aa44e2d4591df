import { now, sleep } from "../util/time.js";

/** With the three tries that the caller has waited for, that makes 15. */
const MOST_REQUESTS = 12;
/** Workers end background work after 30 s. */
const LONGEST_MS = 29_000;
const [FIRST_PAUSE_MS, LAST_PAUSE_MS] = [200, 7000];

/** Calls `retry` after ever longer pauses, for as long as it resolves to `true`. */
export async function retryInBackground(
  retry: () => Promise<boolean>,
  requestsPerTry: number,
  withinMs: number,
): Promise<void> {
  const tries = Math.max(2, Math.floor(MOST_REQUESTS / requestsPerTry));
  const deadline = now() + Math.min(LONGEST_MS, withinMs);
  for (let done = 0; done < tries; done++) {
    const pauseMs =
      FIRST_PAUSE_MS * (LAST_PAUSE_MS / FIRST_PAUSE_MS) ** (done / (tries - 1)) * (0.9 + Math.random() / 5);
    if (now() + pauseMs > deadline) return;
    await sleep(pauseMs);
    if (!(await retry())) return;
  }
}
