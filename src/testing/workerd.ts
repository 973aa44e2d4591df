/** `edgelock/testing` inside workerd, where no engine can run. It uses the one that the Vitest config has started. */
import * as workers from "cloudflare:workers";
import { Redis } from "@upstash/redis";
import { useWorkersWaitUntil } from "../core/platform.js";
import { readOptions } from "../util/input.js";
import { controlsOf, MARK } from "./controls.js";
import type { EmbeddedRedis } from "./types.js";
// Loaded now, since loading it later would undo the `useWorkersWaitUntil` below.
import "../workerd.js";

const NOT_STARTED =
  "Inside workerd, embeddedRedis() uses a database that Node.js has started. In your Vitest config, import " +
  "{ embeddedBindings } from edgelock/testing, and give cloudflareTest `miniflare: { bindings: await embeddedBindings() }`.";

// Taken before a test can fake it.
const realSetTimeout = setTimeout;
const pending = new Set<Promise<unknown>>();

useWorkersWaitUntil((work) => {
  pending.add(work);
  workers.waitUntil(work.finally(() => pending.delete(work)));
});

export async function backgroundWork(): Promise<void> {
  // It polls, since workerd may never wake one request with the promise of another.
  do await new Promise((resolve) => realSetTimeout(resolve, 1));
  while (pending.size > 0);
}

export async function embeddedRedis(options?: object): Promise<EmbeddedRedis> {
  readOptions(options, []);
  const address: string | undefined = Object(Reflect.get(workers, "env"))[MARK];
  if (!address) throw new Error(NOT_STARTED);
  const [url = "", token = ""] = address.split(" ");
  const redis = new Redis({ url, token });
  const controls = controlsOf(redis);
  // What an earlier test left unfinished is not this one's to wait for.
  pending.clear();
  await controls.reset();
  return { redis, url, token, ...controls, close: controls.reset };
}

export async function embeddedBindings(): Promise<never> {
  throw new Error(NOT_STARTED);
}
