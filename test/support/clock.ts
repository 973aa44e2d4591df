/**
 * Simulated time, on both engines. Whenever the test is waiting and no real work is in flight, the clock jumps
 * to the next timer. So a test is written as if on real time, and minutes take milliseconds:
 *
 *   const { site, locks, clock } = await setUpSimulated({ roundTripMs: 20 });
 *   const lease = await locks.acquire("a");
 *   await clock.pass(35_000);
 *
 * It rules timers, `Date`, `performance.now`, `AbortSignal.timeout`, Redis's TIME and the expiry of keys, and it
 * seeds `Math.random`. Only the ids of a stream on redis-server keep the machine's time. The clock belongs to
 * the whole process, so these tests cannot be concurrent.
 */
import { startSimulatedSite } from "./simulated-site.js";
import { useClock } from "./simulated-time.js";

export { startSimulatedSite, useClock };

/** `setUp` on the simulated clock. Options other than `roundTripMs` are the client's. */
export async function setUpSimulated({ roundTripMs, ...options } = {}) {
  const site = await startSimulatedSite({ roundTripMs });
  return { site, locks: site.locks(options), clock: useClock() };
}
