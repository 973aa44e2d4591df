import { serverClient } from "../client/from-bindings.js";
import { readMaxHold } from "../client/settings.js";
import { problemFor } from "../core/error-answers.js";
import { carriedEither } from "../guards/carried.js";
import type { StreamRequest } from "../heartbeat/messages.js";
import { RenewalStream, STREAM_REQUESTS } from "../heartbeat/renewal-stream.js";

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
      const client = serverClient(this.#env, { subrequests: STREAM_REQUESTS });
      const maxHoldMs = readMaxHold(maxHold ?? client.defaults.maxHoldMs);
      return await new RenewalStream(carriedEither(client, lease), maxHoldMs).open();
    } catch (error) {
      return problemFor(error);
    }
  }
}
