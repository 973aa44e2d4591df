// Run in a project whose @upstash/redis is the oldest of the peer range.
import { equal, rejects } from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { Redis } from "@upstash/redis";
import { createClient } from "@vercel/kv";
import { createLocks, fenced } from "edgelock";
import { embeddedRedis } from "edgelock/testing";

const [oldest] = process.argv.slice(2);
setTimeout(() => process.exit(1), 30_000).unref();

const { url, token, close } = await embeddedRedis();
const locks = createLocks({ redis: new Redis({ url, token }) });
await locks.withLock("a", async (lease) => {
  equal(await locks.tryAcquire("a"), null);
  await fenced(lease).set("stock", { left: 1 });
  equal((await fenced(lease).get("stock")).left, 1);
});
await locks.once("b", () => "żółć");
equal((await locks.once("b", () => "again")).value, "żółć");

const refused = createLocks({ redis: new Redis({ url, token: "wrong" }) }).acquire("a");
await rejects(refused, { name: "RedisUnavailableError", reason: "auth" });

const tooOld = async () => createLocks({ redis: createClient({ url, token }) }).acquire("a");
await rejects(tooOld, ({ name, message }) => name === "InvalidArgumentError" && message.includes(oldest));
await close();

// A request that times out must free its connection, of which a Worker has six.
const silent = createServer();
await once(silent.listen(0, "127.0.0.1"), "listening");
const hungUp = once(silent, "request").then(([, response]) => once(response, "close"));
const redis = new Redis({ url: `http://127.0.0.1:${silent.address().port}`, token });
await rejects(createLocks({ redis, timeout: "300ms" }).inspect("a"), { name: "RedisUnavailableError" });
await hungUp;
silent.close().closeAllConnections();
