/** The libraries under comparison, each as "run this under that lock", over the same HTTP path. */
import { Lock } from "@upstash/lock";
import type { Redis } from "@upstash/redis";
import { Mutex } from "redis-semaphore";
import { createLocks, type LockOptions, type RedisClient } from "../src/index.js";

export type Section = (name: string, work: () => Promise<void>) => Promise<void>;

export interface Library {
  name: string;
  /** One client a caller, as when each runs in its own function instance. */
  connect(redis: Redis): Section;
}

const TTL_MS = 30_000;
const WAIT_MS = 600_000;

export const edgelockWith = (options: LockOptions, wrap = (redis: RedisClient) => redis): Library => ({
  name: "edgelock",
  connect(redis) {
    const locks = createLocks({ redis: wrap(redis), timeout: "10s" });
    return (name, work) => locks.withLock(name, work, options);
  },
});

export const edgelock = edgelockWith({ ttl: TTL_MS, wait: "30s" });

export const upstashLock: Library = {
  name: "@upstash/lock",
  connect: (redis) => async (id, work) => {
    const retry = { attempts: WAIT_MS / 100, delay: 100 };
    // Its types name the CommonJS build of the same client.
    const lock = new Lock({ id, redis: redis as never, lease: TTL_MS, retry });
    if (!(await lock.acquire())) throw new Error("@upstash/lock gave up");
    await work();
    await lock.release();
  },
};

/** The few ioredis methods that redis-semaphore calls, sent over REST. */
export function asIoredis(redis: RedisClient): never {
  const send =
    (command: string) =>
    (...args: (string | number)[]) =>
      redis.exec([command, ...args.map(String)]);
  return {
    options: {},
    set: send("SET"),
    zrem: send("ZREM"),
    eval: send("EVAL"),
    evalsha: send("EVALSHA"),
  } as never;
}

const redisSemaphore: Library = {
  name: "redis-semaphore",
  connect: (redis) => async (name, work) => {
    const options = { lockTimeout: TTL_MS, acquireTimeout: WAIT_MS, retryInterval: 10, refreshInterval: 0 };
    const mutex = new Mutex(asIoredis(redis), name, options);
    await mutex.acquire();
    await work();
    await mutex.release();
  },
};

export const LIBRARIES = [edgelock, upstashLock, redisSemaphore];

/** One after another, so that they do not compete for the machine. */
export async function forEachLibrary<T>(
  libraries: Library[],
  run: (library: Library) => Promise<T>,
): Promise<Record<string, T>> {
  const results: Record<string, T> = {};
  for (const library of libraries) results[library.name] = await run(library);
  return results;
}
