import { Redis } from "@upstash/redis";
import { InvalidArgumentError } from "../core/errors.js";
import { variable } from "../util/variables.js";

export type Command = [command: string, ...args: string[]];

/** The part of an `@upstash/redis` client that edgelock uses. `exec` is never batched with other calls. */
export interface RedisClient {
  exec(command: Command): Promise<unknown>;
}

export const CREDENTIAL_PREFIXES = ["UPSTASH_REDIS_REST", "KV_REST_API"];

// Clients are often made once a request. Sharing them keeps what has been learnt about their database.
const clients = new Map<string, RedisClient>();

function connect(prefix: string, url: string, token: string): RedisClient {
  if (!/^https?:\/\/[^\s/@]+(\/\S*)?$/.test(url)) {
    throw new InvalidArgumentError(
      `${prefix}_URL`,
      "must be the database's REST URL, which starts with https://.",
    );
  }
  const identity = `${url} ${token}`;
  const client = clients.get(identity) ?? new Redis({ url, token });
  clients.set(identity, client);
  return client;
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

export function clientFromEnv(env: object | undefined): RedisClient {
  const found = findCredentials(env);
  if (found) return connect(found.prefix, found.url, found.token);
  throw new InvalidArgumentError(
    "redis",
    "is missing. Pass a client, or set UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN " +
      "(or KV_REST_API_URL and KV_REST_API_TOKEN). On Workers, pass `env`.",
  );
}
