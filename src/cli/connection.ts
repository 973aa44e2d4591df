import { connectionIn, TCP_CLIENT } from "../client/from-bindings.js";
import { clientOf, createLocks, type Locks } from "../locks/create-locks.js";
import { CREDENTIALS, findCredentials } from "../redis/connection.js";
import { variable } from "../util/variables.js";
import type { Options } from "./arguments.js";
import { EXIT, Failure } from "./failure.js";
import { connectTo } from "./tcp.js";

export interface Connection {
  locks: Locks;
  /** The bindings with which the HTTP API reaches the same database. */
  env: object;
  /** The host and prefix, for showing to the user: an empty answer often means the wrong database or prefix. */
  place: string;
}

function restUrl(): URL {
  const credentials = findCredentials();
  if (!credentials) {
    throw new Failure(
      EXIT.usage,
      "Set both UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN (or KV_REST_API_URL and " +
        "KV_REST_API_TOKEN), or only REDIS_URL. For a local database, run `edgelock dev`.",
    );
  }
  if (URL.canParse(credentials.url)) return new URL(credentials.url);
  throw new Failure(EXIT.usage, `${credentials.prefix}_URL must be a URL, which starts with https://.`);
}

/** Half of a pair of REST variables is a mistake, and `REDIS_URL` may then be another database. */
function tcpUrl(): URL | undefined {
  const url = variable(process.env, "REDIS_URL");
  if (!url || CREDENTIALS.some((name) => variable(process.env, name))) return undefined;
  if (/^rediss?:\/\/./.test(url) && URL.canParse(url)) return new URL(url);
  throw new Failure(EXIT.usage, "REDIS_URL must be a URL, which starts with redis:// or rediss://.");
}

/** Checks the settings. Over HTTP it sends nothing yet. */
export async function connect({ prefix }: Options): Promise<Connection> {
  const tcp = tcpUrl();
  const { host } = tcp ?? restUrl();
  const env = { ...process.env, [TCP_CLIENT]: tcp && (await connectTo(tcp)) };
  const locks = createLocks({ ...connectionIn(env), ...(prefix !== undefined && { prefix }) });
  const client = clientOf(locks);
  client.store.database("redis");
  return {
    locks,
    env: { ...env, EDGELOCK_PREFIX: client.prefix },
    place: `${host}, under the prefix "${client.prefix}"`,
  };
}
