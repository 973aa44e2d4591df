/** The child side of `startDistantRedis`: real Redis behind the REST bridge, with a delay each way. */
import { setTimeout as sleep } from "node:timers/promises";
import { startBridge } from "../src/testing/bridge.js";
import { acceptingKeyLockingFlag } from "../src/testing/engine.js";
import { startRedisServer } from "./redis-server.js";
import { loadScripts } from "./scripts.js";

const redis = await startRedisServer();
const engine = acceptingKeyLockingFlag(redis.engine);
await loadScripts(engine);

let delayMs = 0;
let requests = 0;
const pause = async (ms: number): Promise<void> => (ms > 0 ? sleep(ms) : undefined);

const { url, token } = await startBridge(engine, async (_, forward) => {
  requests++;
  await pause(Math.ceil(delayMs / 2));
  const response = await forward();
  await pause(Math.floor(delayMs / 2));
  return response;
});

process.on("message", async (order: { delayMs?: number; command?: string[] }) => {
  delayMs = order.delayMs ?? delayMs;
  process.send?.({ requests, result: order.command && (await engine(order.command)) });
});
process.on("disconnect", async () => {
  await redis.close();
  process.exit();
});
process.send?.({ url, token });
