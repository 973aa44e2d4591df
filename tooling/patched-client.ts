import type { RedisClient } from "../src/index.js";
import type { Script } from "../src/redis/script.js";
import { sha1 } from "../src/testing/engine.js";

/** Makes clients that run one script with a passage replaced: to try another policy, or to plant a fault. */
export function patching(
  script: Script,
  passage: string,
  replacement: string,
): (redis: RedisClient) => RedisClient {
  const original = script.parts.join("");
  if (!original.includes(passage)) throw new Error(`The script no longer has the passage "${passage}".`);
  const source = original.replace(passage, replacement);
  const sha = sha1(source);
  return (redis) => ({
    exec([command, reference = "", ...rest]) {
      if (reference === script.keyLockingSha) return redis.exec([command, sha, ...rest]);
      return redis.exec([command, reference.endsWith(original) ? source : reference, ...rest]);
    },
  });
}
