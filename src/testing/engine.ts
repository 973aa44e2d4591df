import { createHash } from "node:crypto";
import { KEY_LOCKING_FLAG } from "../redis/script.js";

/** Runs one Redis command. It rejects with Redis's own error text. */
export type Engine = (command: string[]) => Promise<unknown>;

/** The digest that Redis knows a script by. */
export const sha1 = (source: string): string => createHash("sha1").update(source).digest("hex");

// One line, so that errors keep their line numbers.
const SMALL_STACK = `local unpack, table = (function(unpack, table)
  local function check(most, list, first, last)
    if (last or #list) - (first or 1) >= most then error("registry overflow: over " .. most .. " values", 3) end
  end
  local function checked_unpack(list, first, last)
    check(5000, list, first, last)
    return unpack(list, first or 1, last or #list)
  end
  local function concat(list, separator, first, last)
    check(2500, list, first, last)
    return table.concat(list, separator or "", first or 1, last or #list)
  end
  return checked_unpack, setmetatable({ concat = concat }, { __index = table })
end)(unpack, table) `.replace(/\s+/g, " ");

/** An engine that runs each script as rewritten, and knows it by the digest of the original. */
function rewritingScripts(engine: Engine, rewrite: (source: string) => string): Engine {
  const digests = new Map<string, string>();

  function learn(source: string): string {
    const rewritten = rewrite(source);
    digests.set(sha1(source), sha1(rewritten));
    return rewritten;
  }

  return async (command) => {
    const [name = "", first = "", ...rest] = command;
    switch (`${name} ${/^script$/i.test(name) ? first : ""}`.trim().toUpperCase()) {
      case "EVAL":
        return engine([name, learn(first), ...rest]);
      case "EVALSHA":
        return engine([name, digests.get(first) ?? first, ...rest]);
      case "SCRIPT LOAD":
        await engine([name, first, ...rest.map(learn)]);
        return sha1(rest[0] ?? "");
      default:
        return engine(command);
    }
  };
}

/** Lets an engine accept Upstash's key-locking flag, by stripping its line. */
export const acceptingKeyLockingFlag = (engine: Engine): Engine =>
  rewritingScripts(engine, (source) =>
    source.startsWith(KEY_LOCKING_FLAG) ? source.slice(KEY_LOCKING_FLAG.length) : source,
  );

/** Fails an `unpack` of over 5,000 values or a `table.concat` of over 2,500, as Upstash's Lua is likely to. */
export const withSmallStack = (engine: Engine): Engine =>
  rewritingScripts(engine, (source) => source.replace(/^(#!.*\n)?/, (shebang) => shebang + SMALL_STACK));
