/**
 * An `@upstash/redis` client sends a request six times by default and never aborts it, and `exec` has no way to say
 * otherwise. One outage would spend all of a Worker's subrequests and connections. So this goes to its requester.
 */
import { InvalidArgumentError } from "../core/errors.js";
import { refuse } from "../util/input.js";
import type { Command, RedisClient } from "./connection.js";

/** Sends a command once. Aborting `request` frees its connection. */
export type Exec = (command: Command, request: AbortController) => Promise<unknown>;

interface Requester {
  baseUrl?: string;
  hasCredentials?: boolean;
  retry?: { attempts: number };
  options?: { signal?: AbortSignal | (() => AbortSignal) };
  request(request: {
    body: string[];
    path: string[];
    signal: AbortSignal;
  }): Promise<{ result?: unknown; error?: string }>;
}

function assertUsable(client: RedisClient, requester: Requester | undefined): void {
  // `subscribe` came in the same version as a signal for each request.
  if (requester?.retry && typeof Reflect.get(client, "subscribe") !== "function") {
    throw new InvalidArgumentError(
      "redis",
      "is too old. It needs @upstash/redis 1.34.5 or later, which @vercel/kv 3 can use.",
    );
  }
  if (typeof client.exec !== "function")
    refuse("redis", "an @upstash/redis client, or a list of them", client);
  if (requester?.hasCredentials !== false) return;
  const missing = requester.baseUrl ? "token" : "URL";
  throw new InvalidArgumentError("redis", `was built with no ${missing}. Check that its variable is set.`);
}

export function execOf(client: RedisClient): Exec {
  const requester: Requester | undefined = Reflect.get(client, "client");
  assertUsable(client, requester);
  if (!requester?.retry) return (command) => client.exec(command);
  const once = new Proxy(requester, {
    get: (target, key) => (key === "retry" ? { attempts: 0 } : Reflect.get(target, key)),
  });
  return async (command, request) => {
    const { signal } = requester.options ?? {};
    const own = typeof signal === "function" ? signal() : signal;
    own?.throwIfAborted();
    const follow = (): void => request.abort(own?.reason);
    own?.addEventListener("abort", follow);
    try {
      const { result, error } = await once.request({ body: command, path: [], signal: request.signal });
      // Some versions answer an aborted request with a made-up result.
      request.signal.throwIfAborted();
      if (error) throw new Error(error);
      return result;
    } finally {
      own?.removeEventListener("abort", follow);
    }
  };
}
