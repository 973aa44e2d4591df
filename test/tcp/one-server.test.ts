import { createLocks, transaction } from "edgelock";
import { redisMetrics } from "edgelock/metrics";
import { counter } from "edgelock/objects";
import { createClient, createClientPool, createSentinel, RESP_TYPES } from "redis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startBridge } from "../../src/testing/bridge.js";
import { failure, holdersOf, invalid, range, until } from "../support/helpers.js";
import { clientOf, LIBRARIES, startNode } from "./clients.js";

const AS_BUFFERS = {
  [RESP_TYPES.BLOB_STRING]: Buffer,
  [RESP_TYPES.SIMPLE_STRING]: Buffer,
  [RESP_TYPES.NUMBER]: String,
};
const VALUE = { text: 'é😀\r\n"\u0000', big: "9007199254740993" };

async function overHttp(node) {
  const { url, token, close } = await startBridge((command) => node.command(...command));
  onTestFinished(close);
  return createLocks({ env: { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token } });
}

test.for([
  ["ioredis", {}],
  ["ioredis", { protocol: 2, lazyConnect: true }],
  ["ioredis", { protocol: 3, replyMapping: "resp3", stringNumbers: true, enableAutoPipelining: true }],
  ["node-redis", { RESP: 2 }],
  ["node-redis", { RESP: 3, commandOptions: { typeMapping: AS_BUFFERS } }],
])("%s with %j shares locks and values with callers over HTTP", async ([library, options]) => {
  const node = await startNode();
  const redis = await clientOf(library, node.url, options);
  const [tcp, http] = [createLocks({ redis }), await overHttp(node)];

  await tcp.withLock("{a} é", async () => {
    expect(await http.tryAcquire("{a} é")).toBe(null);
    expect((await tcp.list()).locks).toMatchObject([{ name: "{a} é" }]);
  });
  await http.withLock("b", async () => expect(await tcp.tryAcquire("b")).toBe(null));

  await tcp.once("job", () => VALUE);
  expect((await http.once("job", () => "again")).value).toEqual(VALUE);
  await transaction(http, "data", (tx) => tx.set("data", VALUE));
  expect(await transaction(tcp, "data", (tx) => tx.get("data"))).toEqual(VALUE);
  expect(await redisMetrics({ redis }).prometheus()).toMatch(/^edgelock_redis_memory_bytes \d+/m);
});

test("a node-redis pool is taken", async () => {
  const pool = await createClientPool({ url: (await startNode()).url }).connect();
  onTestFinished(() => pool.destroy());
  expect(await createLocks({ redis: pool }).withLock("a", () => "ran")).toBe("ran");
});

test("a node-redis sentinel is taken", async () => {
  const master = await startNode();
  const sentinel = await startNode("--sentinel");
  await sentinel.command("SENTINEL", "MONITOR", "main", "127.0.0.1", master.port, 1);
  const sentinelRootNodes = [{ host: "127.0.0.1", port: sentinel.port }];
  const redis = await createSentinel({ name: "main", sentinelRootNodes }).connect();
  onTestFinished(() => redis.destroy());
  expect(await createLocks({ redis }).withLock("a", () => "ran")).toBe("ran");
});

test("a quorum may mix the libraries, and outlives one server", async () => {
  const nodes = [await startNode(), await startNode(), await startNode()];
  const redis = await Promise.all(nodes.map(({ url }, index) => clientOf(LIBRARIES[index % 2], url)));
  const locks = createLocks({ redis });
  await nodes[0].kill();
  expect(await locks.withLock("a", () => locks.tryAcquire("a"))).toBe(null);
});

describe.for(LIBRARIES)("%s", (library) => {
  test("a crowd on several connections changes one value exactly", async () => {
    const node = await startNode();
    const clients = await Promise.all(range(3).map(() => clientOf(library, node.url)));
    const add = (redis) =>
      transaction(createLocks({ redis }), "n", (tx) => tx.set("n", (tx.get("n") ?? 0) + 1), { wait: "50s" });
    await Promise.all(range(30).map((index) => add(clients[index % 3])));
    expect(await node.command("GET", "n")).toBe("30");
  });

  test("a burst on a new client loads each script once a request, and leaves no warning", async () => {
    const node = await startNode();
    const locks = createLocks({ redis: await clientOf(library, node.url), timeout: "30s" });
    const warn = vi.spyOn(process, "emitWarning");
    onTestFinished(() => warn.mockRestore());
    await Promise.all(range(500).map(() => counter(locks, "n").add()));
    expect(await node.command("GET", "edgelock:counter:{n}")).toBe("500");
    const [, sources] = /cmdstat_eval:calls=(\d+)/.exec(await node.command("INFO", "commandstats"));
    expect(Number(sources)).toBeLessThan(100);
    expect(warn).not.toHaveBeenCalled();
  });

  test("a client with a keyPrefix is refused", async () => {
    const redis = await clientOf(library, (await startNode()).url, { keyPrefix: "app:" });
    expect(() => createLocks({ redis })).toThrow(/`keyPrefix`.*`prefix`/);
  });

  test("a client in place of the options is refused", async () => {
    const redis = await clientOf(library, (await startNode()).url);
    expect(() => createLocks(redis)).toThrow("goes inside the options");
  });

  test.for([
    ["auth", ["ACL", "SETUSER", "default", "-@scripting"]],
    ["quota", ["CONFIG", "SET", "maxmemory", "1"]],
    ["refused", ["LPUSH", "edgelock:counter:{n}", "x"]],
  ])("a failure is named %s", async ([reason, command]) => {
    const node = await startNode();
    const locks = createLocks({ redis: await clientOf(library, node.url) });
    await node.command(...command);
    expect(
      await failure(
        counter(locks, "n")
          .get()
          .then(() => locks.acquire("a")),
      ),
    ).toMatchObject({ reason });
  });

  test("a password that stops working is named auth, until it works again", async () => {
    const node = await startNode("--user", "app", "on", ">old", "~*", "+@all");
    const redis = await clientOf(library, `redis://app:old@${node.address}`);
    const locks = createLocks({ redis });
    await locks.inspect("a");
    await node.command("ACL", "SETUSER", "app", "resetpass", ">new");
    await node.command("CLIENT", "KILL", "USER", "app");
    expect(await failure(locks.acquire("a"))).toMatchObject({ reason: "auth" });
    await node.command("ACL", "SETUSER", "app", ">old");
    await until(() => redis.ping());
    expect(await locks.withLock("b", () => "ran")).toBe("ran");
  });

  test("calls fail while the server is down, and go on after its restart", async () => {
    const node = await startNode();
    const redis = await clientOf(library, node.url);
    const lease = await createLocks({ redis }).acquire("a");
    await node.command("SAVE");
    await node.kill();
    const error = await failure(createLocks({ redis, timeout: 100 }).acquire("b"));
    expect(error).toMatchObject({ reason: "unreachable" });
    await node.start();
    await redis.ping();
    await lease.release();
    const locks = createLocks({ redis });
    expect(await holdersOf(locks, "a")).toEqual([]);
    expect(await holdersOf(locks, "b")).toEqual([]);
  });
});

test.for([{ password: "wrong" }, {}])("ioredis with %j for a password is named auth", async (options) => {
  const redis = await clientOf("ioredis", (await startNode("--requirepass", "right")).url, options);
  expect(await failure(createLocks({ redis }).acquire("a"))).toMatchObject({ reason: "auth" });
});

test.for([{ maxRetriesPerRequest: 0 }, { enableOfflineQueue: false }, { retryStrategy: null }])(
  "the error of ioredis with %j is an outage",
  async (options) => {
    const node = await startNode();
    await node.kill();
    const redis = await clientOf("ioredis", node.url, options);
    expect(await failure(createLocks({ redis }).acquire("a"))).toMatchObject({ reason: "unreachable" });
  },
);

test("a node-redis client that was never connected says so", async () => {
  const redis = createClient({ url: (await startNode()).url });
  const error = await failure(createLocks({ redis }).acquire("a"));
  expect(error).toMatchObject({ ...invalid("redis"), message: expect.stringContaining("connect()") });
});

test("with only REDIS_URL, the error says what to pass, and does not quote it", async () => {
  const { message } = await failure(createLocks({ env: { REDIS_URL: "redis://:secret@db" } }).acquire("a"));
  expect(message).toMatch(/REDIS_URL.*ioredis.*createClient/);
  expect(message).not.toContain("secret");
});
