/** For each type of key: the commands that write it as it stands. */
const WRITERS = {
  string: async (engine, key) => [["SET", key, await engine(["GET", key])]],
  hash: async (engine, key) => [["HSET", key, ...(await engine(["HGETALL", key]))]],
  async zset(engine, key) {
    const members = await engine(["ZRANGE", key, "0", "-1"]);
    return Promise.all(members.map(async (each) => ["ZADD", key, await engine(["ZSCORE", key, each]), each]));
  },
  stream: async (engine, key) =>
    (await engine(["XRANGE", key, "-", "+"])).map(([id, fields]) => ["XADD", key, id, ...fields]),
};

/** The commands that fill an empty database with this one's keys, without their expiries. */
export async function commandsToRestore(engine) {
  const keys = (await engine(["KEYS", "*"])).sort();
  const commands = keys.map(async (key) => WRITERS[await engine(["TYPE", key])](engine, key));
  return (await Promise.all(commands)).flat();
}
