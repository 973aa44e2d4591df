import { Redis } from "@upstash/redis";
import { InvalidArgumentError } from "../core/errors.js";
import { variable } from "../util/variables.js";

/** The part of an `@upstash/redis` client that edgelock uses. `exec` is never batched with other calls. */
export interface RedisClient {
  exec(command: [command: string, ...args: string[]]): Promise<unknown>;
}

export const CREDENTIAL_PREFIXES = ["UPSTASH_REDIS_REST", "KV_REST_API"];

// Clients are often made once a request. Sharing them keeps what has been learnt about their database.
const clients = new Map<string, RedisClient>();

function connect(prefix: string, url: string, token: string, timeoutMs: number): RedisClient {
  if (!/^https?:\/\/[^\s/@]+(\/\S*)?$/.test(url)) {
    throw new InvalidArgumentError(
      `${prefix}_URL`,
      "must be the database's REST URL, which starts with https://.",
    );
  }
  const identity = `${url} ${token} ${timeoutMs}`;
  // `Database` does the retrying; the signal frees the connection of a request that it has given up on.
  const client =
    clients.get(identity) ??
    new Redis({ url, token, retry: { retries: 0 }, signal: () => AbortSignal.timeout(timeoutMs) });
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

export function clientFromEnv(env: object | undefined, timeoutMs: number): RedisClient {
  const found = findCredentials(env);
  if (found) return connect(found.prefix, found.url, found.token, timeoutMs);
  throw new InvalidArgumentError(
    "redis",
    "is missing. Pass a client, or set UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN " +
      "(or KV_REST_API_URL and KV_REST_API_TOKEN). On Workers, pass `env`.",
  );
}

interface Requester {
  retry?: { attempts: number };
  request(request: { body: string[]; path: string[] }): Promise<{ result?: unknown; error?: string }>;
}

/**
 * An `@upstash/redis` client sends a request six times by default, and has no way to say otherwise for one call.
 * With our own retries on top, one outage would spend all of a free Worker's subrequests.
 */
export function withoutRetries(client: RedisClient): RedisClient {
  const requester: Requester | undefined = Reflect.get(client, "client");
  if (!requester?.retry?.attempts) return client;
  const once = new Proxy(requester, {
    get: (target, key) => (key === "retry" ? { attempts: 0 } : Reflect.get(target, key)),
  });
  return {
    async exec(command) {
      const { result, error } = await once.request({ body: command, path: [] });
      if (error) throw new Error(error);
      return result;
    },
  };
}
