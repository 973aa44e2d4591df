/** How long to pause before trying again. */
import { now, sleep } from "./time.js";

/** The longer the trying has gone on, the longer the pause. Jitter keeps rivals from trying in step. */
export const backoffMs = (triedForMs: number, mostMs = Infinity): number =>
  Math.min(mostMs, 40 + triedForMs / 2) * (0.6 + 0.4 * Math.random());

/** The least pause with which so many tries, each pause longer by one factor, last for the time that is left. */
export function spacingMs(triedForMs: number, leftMs: number, tries: number): number {
  const fromMs = 400 + triedForMs;
  return fromMs * ((1 + leftMs / fromMs) ** (1 / Math.max(1, tries)) - 1);
}

const MOST_REQUESTS = 15;
const LEAST_TRIES = 4;
/** Workers end background work after 30 s. */
const LONGEST_MS = 27_000;

/** Calls `retry` after ever longer pauses, for as long as it resolves to `true`. `spent` and `perTry` count requests. */
export async function retryInBackground(
  retry: () => Promise<boolean>,
  { spent, perTry }: { spent: number; perTry: number },
  withinMs: number,
): Promise<void> {
  const startedAt = now();
  for (let tries = Math.max(LEAST_TRIES, Math.floor((MOST_REQUESTS - spent) / perTry)); tries > 0; tries--) {
    const triedForMs = now() - startedAt;
    const pauseMs = spacingMs(triedForMs, LONGEST_MS - triedForMs, tries);
    if (triedForMs > LONGEST_MS || triedForMs + pauseMs > withinMs) return;
    await sleep(pauseMs);
    if (!(await retry())) return;
  }
}
