import { scriptFor, scriptNameOf } from "../../tooling/scripts.js";

/**
 * A client whose first run of `script` finds the database full after so many writes. Upstash may check that at each
 * command, where stock Redis checks only a script's first write. Deletes still work.
 */
export function fillingUp(site, script, writes) {
  const refusing = `local room = ${writes}
    local redis = setmetatable({ call = function(...)
      local name = ...
      if name == "SET" or name == "HSET" or name == "ZADD" then
        room = room - 1
        if room < 0 then error("ERR DB capacity quota exceeded") end
      end
      return redis.call(...)
    end }, { __index = redis }) `;
  let runs = 0;
  function exec([command, sha, ...rest]) {
    if (scriptNameOf([command, sha]) !== script || runs++ > 0) return site.command(command, sha, ...rest);
    return site.command("EVAL", refusing + scriptFor(sha).parts.join(""), ...rest);
  }
  return site.locks({ redis: { exec } });
}
