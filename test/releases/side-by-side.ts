import { Redis } from "@upstash/redis";
import { onTestFinished } from "vitest";
import { startBridge } from "../../src/testing/bridge.js";
import { acceptingKeyLockingFlag } from "../../src/testing/engine.js";
import { buildPreviousRelease } from "../../tooling/previous-release.js";
import { startRedisServer } from "../../tooling/redis-server.js";

/** A release's public exports, from all of these import paths, as one object. */
async function loadRelease(sdk, worker, extension) {
  const entries = ["index", "http/index", "objects/index", "metrics/index"];
  const paths = [...entries.map((entry) => `${sdk}/${entry}`), `${worker}/index`];
  const modules = await Promise.all(paths.map((path) => import(`${path}.${extension}`)));
  return Object.assign({}, ...modules);
}

const built = `${buildPreviousRelease()}/dist`;
const previous = await loadRelease(built, `${built}/worker`, "js");
const current = await loadRelease("/src", "/worker", "ts");

/** The writer acts first, and the reader meets what it left in Redis. */
export const DIRECTIONS = [
  { direction: "the previous release, then this tree", writer: previous, reader: current },
  { direction: "this tree, then the previous release", writer: current, reader: previous },
];

async function startDatabase() {
  const server = await startRedisServer();
  const bridge = await startBridge(acceptingKeyLockingFlag(server.engine));
  onTestFinished(async () => {
    await bridge.close();
    await server.close();
  });
  return bridge;
}

/**
 * Puts both releases on one empty Redis, or on a quorum of `nodes`, for the current test. Each side has its
 * release's exports, a `redis` to make more clients with, and a ready client, `locks`.
 *
 * @example
 * describe.each(DIRECTIONS)("$direction", (direction) => {
 *   test("a counter opens", async () => {
 *     const { writer, reader } = await sideBySide(direction);
 *     await writer.counter(writer.locks, "orders").add();
 *     expect(await reader.counter(reader.locks, "orders").get()).toBe(1);
 *   });
 * });
 */
export async function sideBySide({ writer, reader }, { nodes = 1, ...clientOptions } = {}) {
  const databases = await Promise.all(Array.from({ length: nodes }, startDatabase));
  const clients = databases.map(({ url, token }) => new Redis({ url, token, retry: { retries: 0 } }));
  const redis = nodes === 1 ? clients[0] : clients;
  const env = { UPSTASH_REDIS_REST_URL: databases[0].url, UPSTASH_REDIS_REST_TOKEN: databases[0].token };
  const side = (release) => ({
    ...release,
    redis,
    env,
    locks: release.createLocks({ redis, ...clientOptions }),
  });
  return { writer: side(writer), reader: side(reader) };
}

/** Text that each release must escape the same way in a key or a record. */
export const AWKWARD_TEXT = 'a b;{c}#%\n"é😀';

/** Values that a careless encoding would change. */
export const VALUES = [
  { nested: [1, { text: AWKWARD_TEXT }], empty: {} },
  Number.MAX_SAFE_INTEGER,
  0.1,
  "42",
  "undefined",
  "",
  null,
  false,
];
