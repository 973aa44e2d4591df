import { now } from "../util/time.js";

/** Redis's clock may be set back, or be another server's after a failover, and no refusal would show that. */
const TRUSTED_MS = 600_000;

/** Puts deadlines on Redis's clock, for `lua/include/lateness.lua`. A deadline errs on the early side. */
export class RemoteClock {
  #offsetMs = -Infinity;
  #checkAt = Infinity;

  /** Gives 0 when Redis's time is needed, since Redis sends that with its refusal. */
  timeAt(localTime: number): number {
    if (now() < this.#checkAt) return Math.max(0, Math.floor(localTime + this.#offsetMs));
    this.#checkAt = now() + TRUSTED_MS;
    return 0;
  }

  learn(redisTime: number): void {
    this.#offsetMs = redisTime - now();
    this.#checkAt = now() + TRUSTED_MS;
  }
}
