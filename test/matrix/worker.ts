/** Runs one cell in each invocation, so that each has a Worker's limits to itself. */
import { Redis } from "@upstash/redis/cloudflare";
import { Invocation, limited } from "../support/worker-limits.js";
import { ALL_CELLS } from "./cells.js";
import { runCell } from "./run-cell.js";

globalThis.fetch = limited(fetch);

export default {
  async fetch(request, env) {
    const wanted = new URL(request.url).searchParams.get("cell");
    const cell = ALL_CELLS.find(({ name }) => name === wanted);
    const redis = Redis.fromEnv(env, { enableAutoPipelining: false, automaticDeserialization: false });
    return new Invocation()
      .run(() => runCell(cell, redis))
      .then(
        (seen) => Response.json(seen),
        (error) => new Response(error.stack, { status: 500 }),
      );
  },
};
