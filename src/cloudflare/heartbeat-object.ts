import type { StreamRequest } from "../heartbeat/messages.js";
import { RenewalStream, STREAM_REQUESTS } from "../heartbeat/renewal-stream.js";
import { fromLeaseOrClaim } from "../lock/handle.js";
import { readMaxHold } from "../lock/options.js";
import { problemFor } from "../problem.js";
import { backendFromBindings } from "./bindings.js";

/**
 * The Durable Object that renews a lease. Export it from your Worker and bind it. It reads the Redis
 * credentials and `EDGELOCK_PREFIX` from its own bindings.
 *
 * It stores nothing and sets no alarm: all that keeps it running is its holder's open stream.
 */
export class HeartbeatObject {
  readonly #env: object;

  constructor(_state: unknown, env: object) {
    this.#env = env;
  }

  async fetch(request: Request): Promise<Response> {
    try {
      const { lease, maxHold }: StreamRequest = await request.json();
      const hold = fromLeaseOrClaim(lease);
      const backend = backendFromBindings(this.#env, STREAM_REQUESTS);
      return await new RenewalStream(
        backend,
        hold,
        readMaxHold(maxHold ?? backend.defaults.maxHoldMs),
      ).open();
    } catch (error) {
      return problemFor(error);
    }
  }
}
