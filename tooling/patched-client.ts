import { codeOf, linker, readLua } from "../scripts/lua-link.js";
import type { RedisClient } from "../src/index.js";
import { KEY_LOCKING_FLAG } from "../src/redis/script.js";
import { sha1 } from "../src/testing/engine.js";

function patch(script: string, passage: string, replacement: string) {
  const original = codeOf(linker()(script).pieces);
  const source = codeOf(linker((path) => readLua(path).replace(passage, replacement))(script).pieces);
  if (source === original && replacement !== passage) {
    throw new Error(`${script} no longer has the passage "${passage}".`);
  }
  return { original, source, originalSha: sha1(KEY_LOCKING_FLAG + original), sha: sha1(source) };
}

/**
 * Makes clients that run one script, such as "lock/acquire", with a passage of its Lua or of an include replaced:
 * to try another policy, or to plant a fault.
 */
export function patching(
  script: string,
  passage: string,
  replacement: string,
): (redis: RedisClient) => RedisClient {
  let patched: ReturnType<typeof patch> | undefined;
  return (redis) => {
    patched ??= patch(script, passage, replacement);
    const { original, source, originalSha, sha } = patched;
    return {
      exec([command, reference = "", ...rest]) {
        if (reference === originalSha) return redis.exec([command, sha, ...rest]);
        return redis.exec([command, reference.endsWith(original) ? source : reference, ...rest]);
      },
    };
  };
}
