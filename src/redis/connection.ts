import { Redis } from "@upstash/redis";
import { InvalidArgumentError } from "../core/errors.js";
import { onePerRecent } from "../util/memo.js";
import { variable } from "../util/variables.js";

export type Command = [command: string, ...args: string[]];

/** Redis's reply to one command, or its error. */
export interface CommandOutcome {
  result?: unknown;
  error?: unknown;
}

/** An `@upstash/redis` client, or one of your own. edgelock does the retrying, so yours must send each command once. */
export interface RedisClient {
  /** Sends one command, and gives Redis's reply or throws its error. */
  exec(command: Command): Promise<unknown>;
  /** Sends commands in one request, to run in order. If a client has this, edgelock uses it for every request. */
  execMany?(commands: Command[], request: { signal: AbortSignal }): Promise<CommandOutcome[]>;
}

/** An `ioredis` client: a `Redis` or a `Cluster`. */
export interface IoRedisClient {
  readonly status: string;
  call(command: string, args: string[]): Promise<unknown>;
}

/** A client, pool, sentinel or cluster of `node-redis`, from the package `redis` or `@redis/client`. */
export interface NodeRedisClient {
  readonly isOpen: boolean;
  sendCommand(...args: never[]): Promise<unknown>;
}

export type TcpClient = IoRedisClient | NodeRedisClient;

export const isTcpClient = (client: object): client is TcpClient =>
  "sendCommand" in client && ("callBuffer" in client || "isOpen" in client);

/** What the `redis` option takes. */
export type AnyRedisClient = RedisClient | TcpClient;

export const CREDENTIAL_PREFIXES = ["UPSTASH_REDIS_REST", "KV_REST_API"];
export const CREDENTIALS = CREDENTIAL_PREFIXES.flatMap((prefix) => [`${prefix}_URL`, `${prefix}_TOKEN`]);

// Clients are often made once a request. Sharing them keeps what has been learnt about their database.
const sharedClient = onePerRecent<RedisClient>();

function connect(prefix: string, url: string, token: string): RedisClient {
  if (!/^https?:\/\/[^\s/@]+(\/\S*)?$/.test(url)) {
    throw new InvalidArgumentError(
      `${prefix}_URL`,
      "must be the database's REST URL, which starts with https://.",
    );
  }
  return sharedClient(`${url} ${token}`, () => new Redis({ url, token }));
}

/** The first whole pair of variables, and the prefix of their names. */
export function findCredentials(env?: object): { prefix: string; url: string; token: string } | undefined {
  for (const source of [env, globalThis.process?.env]) {
    for (const prefix of CREDENTIAL_PREFIXES) {
      const url = variable(source, `${prefix}_URL`);
      const token = variable(source, `${prefix}_TOKEN`);
      if (url && token) return { prefix, url: url.replace(/\/+$/, ""), token };
    }
  }
}

/** Names what is wrong with a pair of variables of which something is there. */
function refuseHalfPair(source: object | undefined, prefix: string): void {
  const pair = [`${prefix}_URL`, `${prefix}_TOKEN`];
  const missing = pair.find((name) => !variable(source, name));
  if (!missing || pair.every((name) => !Object(source)[name])) return;
  const problem =
    typeof Object(source)[missing]?.get === "function"
      ? "is a Secrets Store binding, which is read asynchronously. Make it a plain secret, or pass a client built with `await binding.get()`."
      : `is not set to text, though ${pair.find((name) => name !== missing)} is there.`;
  throw new InvalidArgumentError(missing, problem);
}

export function clientFromEnv(env: object | undefined): RedisClient {
  const found = findCredentials(env);
  if (found) return connect(found.prefix, found.url, found.token);
  for (const source of [env, globalThis.process?.env]) {
    for (const prefix of CREDENTIAL_PREFIXES) refuseHalfPair(source, prefix);
  }
  if (variable(env, "REDIS_URL") || variable(globalThis.process?.env, "REDIS_URL")) {
    throw new InvalidArgumentError(
      "redis",
      "is missing, and edgelock opens no connection to REDIS_URL itself. Pass a client: `new Redis(url)` from " +
        "ioredis, or `await createClient({ url }).connect()` from redis.",
    );
  }
  throw new InvalidArgumentError(
    "redis",
    "is missing. Pass a client, or set UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN " +
      "(or KV_REST_API_URL and KV_REST_API_TOKEN). On Workers, pass `env`.",
  );
}
