/** How long to pause before trying again. */
import { ignore, now } from "./time.js";

/** The longer the trying has gone on, the longer the pause. Jitter keeps rivals from trying in step. */
export const backoffMs = (triedForMs: number, mostMs = Infinity): number =>
  Math.min(mostMs, 40 + triedForMs / 2) * (0.6 + 0.4 * Math.random());

/** The least pause with which so many tries, each pause longer by one factor, last for the time that is left. */
export function spacingMs(triedForMs: number, leftMs: number, tries: number): number {
  const fromMs = 400 + triedForMs;
  return fromMs * ((1 + leftMs / fromMs) ** (1 / Math.max(1, tries)) - 1);
}

/** Workers end background work after 30 s. */
export const BACKGROUND_MS = 27_000;

interface Retrying {
  tries: number;
  /** The tries are spread from `fromMs` after the failure to `untilMs`, and none comes later than `withinMs`. */
  fromMs?: number;
  untilMs?: number;
  withinMs?: number;
  /** Whether a process with nothing else to do may exit without them. */
  isDispensable?: boolean;
}

/** Sends one more try within `patienceMs`, and resolves to whether yet another is needed. */
export type Retry = (patienceMs: number) => Promise<boolean>;

/** Calls `retry` with ever longer pauses, for as long as it resolves to `true`. Resolves to whether it still did. */
export async function retryInBackground(
  retry: Retry,
  { tries, fromMs = 0, untilMs = BACKGROUND_MS, withinMs = Infinity, isDispensable }: Retrying,
): Promise<boolean> {
  const failedAt = now() - fromMs;
  // A retry that waits in the channel keeps no process alive by itself.
  const keepsAlive = isDispensable ? undefined : setTimeout(ignore, untilMs);
  try {
    for (let left = tries; left > 0; left--) {
      const triedForMs = now() - failedAt;
      const pauseMs = spacingMs(triedForMs, untilMs - triedForMs, left);
      if (triedForMs > untilMs || triedForMs + pauseMs > withinMs) break;
      if (!(await retry(pauseMs))) return false;
    }
    return true;
  } finally {
    clearTimeout(keepsAlive);
  }
}
