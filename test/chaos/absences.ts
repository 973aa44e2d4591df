import { type Excuse, trueTime } from "./history.js";

const TICK_MS = 20;
const LATE_MS = 50;

/** Reports the times in which this process was paused, or starved of the CPU. Returns the function that stops it. */
export function reportAbsences(report: (excuse: Excuse) => void): () => void {
  let dueAt = trueTime() + TICK_MS;
  const timer = setInterval(() => {
    const now = trueTime();
    if (now - dueAt > LATE_MS) report({ type: "excuse", from: dueAt, until: now });
    dueAt = now + TICK_MS;
  }, TICK_MS);
  return () => clearInterval(timer);
}
