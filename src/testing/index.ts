import { Redis } from "@upstash/redis";
import { startBridge } from "./bridge.js";
import { embeddedEngine } from "./embedded-engine.js";
import { acceptingKeyLockingFlag, withSmallStack } from "./engine.js";

export interface EmbeddedRedis {
  /** A client for this database, ready for `createLocks({ redis })`. */
  redis: Redis;
  /** For `UPSTASH_REDIS_REST_URL` and `UPSTASH_REDIS_REST_TOKEN`, to reach it from a Worker or another process. */
  url: string;
  token: string;
  close(): Promise<void>;
}

/**
 * Starts an empty Redis inside this Node.js process, behind Upstash's REST protocol on loopback. It runs the
 * same Lua as production, on as small a stack.
 *
 * @example
 * const { redis, close } = await embeddedRedis();
 * const locks = createLocks({ redis });
 */
export async function embeddedRedis(): Promise<EmbeddedRedis> {
  const embedded = await embeddedEngine();
  const { url, token, close } = await startBridge(acceptingKeyLockingFlag(withSmallStack(embedded.engine)));
  return {
    redis: new Redis({ url, token }),
    url,
    token,
    async close() {
      await close();
      embedded.close();
    },
  };
}
