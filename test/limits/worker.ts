/** Runs into each of a Worker's limits, in workerd. */
import { Redis } from "@upstash/redis/cloudflare";
import { createLocks } from "edgelock";
import { Invocation, limited } from "../support/worker-limits.js";

globalThis.fetch = limited(fetch);

const scenes = {
  async "/subrequests"(redis) {
    for (let sent = 0; sent < 50; sent++) await redis.ping();
    const locks = createLocks({ redis });
    return new Promise((resolve) => setTimeout(() => locks.inspect("a").catch(resolve), 0));
  },

  async "/connections"(redis) {
    for (let sent = 0; sent < 8; sent++) redis.ping();
    const { connected, queued } = await new Promise((resolve) => setTimeout(resolve, 0, Invocation.current));
    return { connected, queued };
  },

  async "/abort"(redis) {
    const locks = createLocks({ redis, timeout: "50ms" });
    const { reason } = await locks.inspect("a").catch((error) => error);
    await new Promise((resolve) => setTimeout(resolve, 20));
    return { reason, connected: Invocation.current.connected };
  },
};

export default {
  async fetch(request, env) {
    const redis = Redis.fromEnv(env, { enableAutoPipelining: false });
    const scene = scenes[new URL(request.url).pathname];
    return Response.json(await new Invocation().run(() => scene(redis)));
  },
};
