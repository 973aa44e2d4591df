/** Makes Redis keep a time that the test sets, on either engine, without editing any script. */
import { sha1 } from "../../src/testing/engine.js";

// One line, so that errors keep their line numbers. It takes its own argument off the end of ARGV.
const PRELUDE = `local redis = (function(real, ms)
  local function call(name, ...)
    if name:upper() ~= "TIME" then return real.call(name, ...) end
    return { string.format("%.0f", math.floor(ms / 1000)), string.format("%.0f", ms % 1000 * 1000) }
  end
  return setmetatable({ call = call }, { __index = real })
end)(redis, tonumber(table.remove(ARGV))) `.replace(/\s+/g, " ");

/** An engine whose scripts are told by TIME that it is `now()`, in milliseconds. */
export function tellingTime(engine, now) {
  const digests = new Map();

  function withPrelude(source) {
    digests.set(sha1(source), sha1(PRELUDE + source));
    return PRELUDE + source;
  }

  return (command) => {
    const [name, first, ...rest] = command;
    if (/^eval$/i.test(name)) return engine([name, withPrelude(first), ...rest, String(now())]);
    if (/^evalsha$/i.test(name)) return engine([name, digests.get(first) ?? first, ...rest, String(now())]);
    if (!/^script load$/i.test(`${name} ${first}`)) return engine(command);
    return engine([name, first, withPrelude(rest[0])]).then(() => sha1(rest[0]));
  };
}

const AGE_KEYS = `local keys = redis.call("KEYS", "*")
for _, key in ipairs(keys) do
  local left = redis.call("PTTL", key)
  if left >= 0 then redis.call("PEXPIRE", key, string.format("%.0f", left - ARGV[1])) end
end
return #keys`;

/** redis-server expires keys by the machine's clock, so each key's life is cut by what `now()` has gained on it. */
export function expiringBy(engine, now) {
  const lead = () => now() - Math.round(process.uptime() * 1000);
  let applied = lead();
  let keyCount = 0;
  return async (command) => {
    const gained = lead() - applied;
    // Aging thousands of keys takes so long that it would be due again at every command.
    if (Math.abs(gained) <= (keyCount > 1000 ? 1000 : 0)) return engine(command);
    applied += gained;
    const [count, reply] = await Promise.all([
      engine(["EVAL", AGE_KEYS, "0", String(gained)]),
      engine(command),
    ]);
    keyCount = count;
    return reply;
  };
}
