import { now } from "../../util/time.js";

/** How often Redis's time is read again. Its clock may be set back, as by a failover, which causes no refusal. */
const TRUSTED_MS = 600_000;

/** Puts deadlines on Redis's clock, for `lua/include/lateness.lua`. A deadline errs on the early side. */
export class RemoteClock {
  #offsetMs = 0;
  #trustedUntil = 0;

  /** Gives 0 when Redis's time is needed, since Redis sends its time with a refusal. */
  timeAt(localTime: number): number {
    return now() < this.#trustedUntil ? Math.floor(localTime + this.#offsetMs) : 0;
  }

  learn(redisTime: number): void {
    this.#offsetMs = redisTime - now();
    this.#trustedUntil = now() + TRUSTED_MS;
  }
}
