import type { Heartbeat } from "../client/heartbeat.js";
import { renewByTimer } from "../lease/renewal-loop.js";

/**
 * Renews from the holder's own process, every third of `ttl`, or less often if subrequests are short. It stops when
 * that process is killed, frozen or blocked.
 *
 * @example
 * await locks.withLock("report", build, { heartbeat: timerHeartbeat() });
 */
export const timerHeartbeat = (): Heartbeat => ({ start: renewByTimer });
