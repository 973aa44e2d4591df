import { codeOf, linker, readLua } from "../scripts/lua-link.js";
import type { RedisClient } from "../src/index.js";
import { KEY_LOCKING_FLAG } from "../src/redis/script.js";
import { sha1 } from "../src/testing/engine.js";

/**
 * Makes clients that run one script, such as "lock/acquire", with a passage of its Lua or of an include replaced:
 * to try another policy, or to plant a fault.
 */
export function patching(
  script: string,
  passage: string,
  replacement: string,
): (redis: RedisClient) => RedisClient {
  const original = codeOf(linker()(script).pieces);
  const source = codeOf(linker((path) => readLua(path).replace(passage, replacement))(script).pieces);
  if (source === original && replacement !== passage)
    throw new Error(`${script} no longer has the passage "${passage}".`);
  const keyLockingSha = sha1(KEY_LOCKING_FLAG + original);
  const sha = sha1(source);
  return (redis) => ({
    exec([command, reference = "", ...rest]) {
      if (reference === keyLockingSha) return redis.exec([command, sha, ...rest]);
      return redis.exec([command, reference.endsWith(original) ? source : reference, ...rest]);
    },
  });
}
