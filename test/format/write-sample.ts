/**
 * Prints a fixture of what a build of the previous release stores, as the commands that put it back.
 * Run it once for each release: `npx tsx test/format/write-sample.ts > test/format/<new name>.json`.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { acceptingKeyLockingFlag } from "../../src/testing/engine.js";
import { buildPreviousRelease } from "../../tooling/previous-release.js";
import { startRedisServer } from "../../tooling/redis-server.js";
import { tellingTime } from "../support/script-time.js";
import { commandsToRestore } from "./dump.js";
import { order, RICH_VALUE } from "./sample.js";

const load = (path) => import(`${buildPreviousRelease()}/dist/${path}.js`);
const paths = ["index", "http/index", "objects/index", "metrics/index", "locks/create-locks"];
const release = Object.assign({}, ...(await Promise.all(paths.map(load))));
const overHttp = await load("worker/calls/locks");

let now = 1798700000020;
const server = await startRedisServer();
const redis = { exec: acceptingKeyLockingFlag(tellingTime(server.engine, () => now)) };
const locks = release.createLocks({ redis });

const forever = () => new Promise(() => {});
const fail = (error) => () => Promise.reject(error);
const ignore = () => {};
/** Resolves with the lease of work that never ends. */
const begin = (guarded) => new Promise((resolve) => guarded((lease) => forever(resolve(lease))));

async function writeMetrics() {
  const { onEvent } = release.redisMetrics({ redis });
  const writes = [];
  const counted = release.createLocks({ redis, onEvent: (event) => writes.push(onEvent(event)) });
  for (const count of [1, 2, 3]) {
    now += 60_000;
    for (let index = 0; index < count; index++) await counted.withLock("stock:1", ignore);
    await Promise.all(writes);
  }
}

async function writeLocks() {
  const paced = await locks.acquire("paced");
  now += 40;
  await paced.release();
  await locks.acquire("pool", { limit: 5 });
  await locks.acquire("pool", { limit: 2 });
  const client = release.clientOf(locks);
  const { lease } = await overHttp.acquire(client, { name: ["a", "b 2"], label: "move; 1" });
  const ticket = await (await locks.acquire("parked")).handOff();

  const sent = [];
  const exec = (command) => sent.push(command) && redis.exec(command);
  const data = release.fenced(await release.createLocks({ redis: { exec } }).acquire("fenced"));
  await data.set("stock", 1);
  const firstFencedWrite = sent.at(-1).slice(2);
  await data.set("stock", 2);
  return { lease, ticket, firstFencedWrite };
}

async function writeGuards() {
  const cached = { cacheFor: "1h" };
  await locks.once("rich", () => RICH_VALUE);
  await locks.once("redirect", fail(Response.redirect("https://shop.example/7", 303))).catch(ignore);
  await begin((work) => locks.once("running", work, { label: "cron 1" }));
  await locks.singleFlight("rich", () => RICH_VALUE, cached);
  await locks.singleFlight("invalidated", () => "old", cached);
  await locks.invalidate("invalidated");
  const stale = { cacheFor: "1ms", staleFor: "1h" };
  await locks.singleFlight("stale", () => "old", stale);
  await sleep(10);
  await begin((work) => locks.singleFlight("stale", work, stale));
  await locks.singleFlight("failed", fail(new Error("down")), cached).catch(ignore);
  await locks.debounce("search", ignore, { quietFor: "1s", wait: 0 });
  await begin((work) => locks.debounce("search", work, { quietFor: "1s", wait: 0, label: "indexer" }));

  const guard = (handler) => release.idempotencyGuard(locks, { scope: () => "u1", name: "orders" }, handler);
  await guard(() => new Response("created", { status: 201 }))(order("made", '{"a":1,"b":2}'));
  // Only on Workers does a response that is still streaming leave a provisional result.
  Object.defineProperty(globalThis, "navigator", { value: { userAgent: "Cloudflare-Workers" } });
  await guard(() => new Response(new ReadableStream({ pull: forever })))(order("streaming", "{}"));
  await sleep(200);
}

async function writeObjects() {
  await release.latch(locks, "export", { count: 2 }).countDown("part 1");
  const carts = release.mapCache(locks, "carts");
  await carts.set("u 1", { units: 2 });
  await carts.set("u2", "brief", { ttl: "1min" });
  for (const n of [1, 2, 3]) await release.topic(locks, "news", { retain: 2 }).publish({ n });
  const limiter = release.rateLimiter(locks, "sms", { limit: 5, per: "1h" });
  await limiter.tryAcquire(4);
  await limiter.refund(1);
}

await writeMetrics();
const handles = await writeLocks();
await writeObjects();
await writeGuards();
console.log(JSON.stringify({ now, ...handles, commands: await commandsToRestore(server.engine) }));
await server.close();
// The work that never ends would keep the process alive.
process.exit();
