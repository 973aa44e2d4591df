import type { Redis } from "@upstash/redis";
import { readInteger, readOptions, refuse } from "../util/input.js";
import { startBridge } from "./bridge.js";
import { directClient } from "./direct-client.js";
import { embeddedEngine } from "./embedded-engine.js";
import { acceptingKeyLockingFlag, withSmallStack } from "./engine.js";

export interface EmbeddedRedisOptions {
  /** The loopback port to listen on. Default: any free one. */
  port?: number | string | undefined;
  /** The token that clients must send. Default: a random one. */
  token?: string | undefined;
}

export interface EmbeddedRedis {
  /** A client for this database, ready for `createLocks({ redis })`. It uses no `fetch`, socket or timer. */
  redis: Redis;
  /** For `UPSTASH_REDIS_REST_URL` and `UPSTASH_REDIS_REST_TOKEN`, to reach it from a Worker or another process. */
  url: string;
  token: string;
  close(): Promise<void>;
}

/** Only what a bearer token may hold, all of which also passes through a shell or a `.env` file unquoted. */
const readToken = (token: unknown): string =>
  typeof token === "string" && /^[\w.+/=-]{1,1024}$/.test(token.trim())
    ? token.trim()
    : refuse("token", "1 to 1024 letters, digits or any of _ . + / = -", "…");

/**
 * Starts an empty Redis inside this Node.js process, behind Upstash's REST protocol on loopback. It runs the
 * same Lua as production, on as small a stack. Its clock is `Date.now`, so fake timers move it.
 *
 * @example
 * const { redis, close } = await embeddedRedis();
 * const locks = createLocks({ redis });
 */
export async function embeddedRedis(options?: EmbeddedRedisOptions): Promise<EmbeddedRedis> {
  const given = readOptions(options, ["port", "token"]);
  const address = {
    port: readInteger("port", given.port ?? 0, 0, 65535),
    token: readToken(given.token ?? crypto.randomUUID()),
  };
  const embedded = await embeddedEngine();
  const engine = acceptingKeyLockingFlag(withSmallStack(embedded.engine));
  const { url, token, close } = await startBridge(engine, undefined, address).catch((error) => {
    embedded.close();
    throw error;
  });
  return {
    redis: directClient(engine),
    url,
    token,
    async close() {
      await close();
      embedded.close();
    },
  };
}
