import { sharedByCopies } from "../util/copies.js";
import { readInteger, readOptions, refuse } from "../util/input.js";
import { controlsOf, MARK } from "./controls.js";
import { startDatabase } from "./database.js";
import { directClient } from "./direct-client.js";
import type { EmbeddedRedis, EmbeddedRedisOptions } from "./types.js";

export type { EmbeddedRedis, EmbeddedRedisOptions };

/** Only what a bearer token may hold, all of which also passes through a shell or a `.env` file unquoted. */
const readToken = (token: unknown): string =>
  typeof token === "string" && /^[\w.+/=-]{1,1024}$/.test(token.trim())
    ? token.trim()
    : refuse("token", "1 to 1024 letters, digits or any of _ . + / = -", "…");

/**
 * Starts an empty Redis inside this Node.js process, behind Upstash's REST protocol on loopback. It runs the
 * same Lua as production, on as small a stack. Its clock is `Date.now`, so fake timers move it.
 * Inside workerd, it empties and gives the database of `embeddedBindings`.
 *
 * @example
 * const { redis, close } = await embeddedRedis();
 * const locks = createLocks({ redis });
 */
export async function embeddedRedis(options?: EmbeddedRedisOptions): Promise<EmbeddedRedis> {
  const given = readOptions(options, ["port", "token"]);
  const address = {
    port: readInteger("port", given.port ?? 0, 0, 65535),
    token: readToken(given.token ?? crypto.randomUUID()),
  };
  const { engine, url, token, close } = await startDatabase(address);
  const redis = directClient(engine);
  return { redis, url, token, ...controlsOf(redis), close };
}

async function startForWorkers(): Promise<Record<string, string>> {
  const { url, token, unref } = await startDatabase();
  unref();
  return { UPSTASH_REDIS_REST_URL: url, UPSTASH_REDIS_REST_TOKEN: token, [MARK]: `${url} ${token}` };
}

/**
 * For a Vitest config: starts one Redis that ends with the process, and gives the bindings by which a Worker and
 * its tests find it.
 *
 * @example
 * cloudflareTest({ wrangler, miniflare: { bindings: await embeddedBindings() } });
 */
export function embeddedBindings(): Promise<Record<string, string>> {
  // Vitest loads its config again when that changes.
  const shared = sharedByCopies<{ bindings?: Promise<Record<string, string>> }>("embedded", {});
  shared.bindings ??= startForWorkers();
  return shared.bindings;
}

/** Inside workerd, resolves when all that edgelock has given to `waitUntil` is over: `holdUntil` work and releases. */
export async function backgroundWork(): Promise<void> {
  throw new Error(
    "backgroundWork() is for tests inside workerd. On Node.js, give createLocks a `waitUntil` that collects its promises.",
  );
}
