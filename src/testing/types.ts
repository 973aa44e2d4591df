import type { Redis } from "@upstash/redis";
import type { Controls } from "./controls.js";

export interface EmbeddedRedisOptions {
  /** The loopback port to listen on. Default: any free one. */
  port?: number | string | undefined;
  /** The token that clients must send. Default: a random one. */
  token?: string | undefined;
}

export interface EmbeddedRedis extends Controls {
  /** A client for this database, ready for `createLocks({ redis })`. On Node.js it uses no `fetch`, socket or timer. */
  redis: Redis;
  /** For `UPSTASH_REDIS_REST_URL` and `UPSTASH_REDIS_REST_TOKEN`, to reach it from a Worker or another process. */
  url: string;
  token: string;
  close(): Promise<void>;
}
