/** How the channel reaches each kind of client. */
import { InvalidArgumentError } from "../core/errors.js";
import { refuse } from "../util/input.js";
import type { Command, CommandOutcome, RedisClient } from "./connection.js";
import type { RemoteClock } from "./tcp/remote-clock.js";

export interface Transport {
  /** Whether one request can carry several commands. */
  takesMany: boolean;
  /** The `cache` that its `fetch` has, by which Next.js decides whether a page is dynamic. */
  cache: RequestCache | undefined;
  /** Set if aborting a request cannot keep it from being delivered, so that each script must carry its deadline. */
  clock?: RemoteClock;
  /** Set on a cluster. Gives the addresses of its masters, once it has answered. */
  masters?: (() => string[]) | undefined;
  /** Gives one outcome for each command. Aborting `request` frees its connection. A plain command names its `master`. */
  send(commands: Command[], request: AbortController, master?: number): Promise<CommandOutcome[]>;
}

export const KINDS_OF_CLIENT = "an @upstash/redis, ioredis or node-redis client, or a list of them";

/** The part of an `@upstash/redis` client that makes its HTTP requests. */
interface Requester {
  baseUrl?: string;
  hasCredentials?: boolean;
  retry?: { attempts: number };
  options?: { signal?: AbortSignal | (() => AbortSignal); cache?: RequestCache };
  request(request: { body: unknown; path: string[]; signal: AbortSignal }): Promise<unknown>;
}

function assertUsable(client: RedisClient, requester: Requester | undefined): void {
  // `subscribe` came in the same version as a signal for each request.
  if (requester?.retry && typeof Reflect.get(client, "subscribe") !== "function") {
    throw new InvalidArgumentError(
      "redis",
      "is too old. It needs @upstash/redis 1.34.5 or later, which @vercel/kv 3 can use.",
    );
  }
  if (typeof client.exec !== "function") refuse("redis", KINDS_OF_CLIENT, client);
  if (requester?.hasCredentials !== false) return;
  const missing = requester.baseUrl ? "token" : "URL";
  throw new InvalidArgumentError("redis", `was built with no ${missing}. Check that its variable is set.`);
}

/** A pipeline that is refused as a whole is answered with one error, in place of a list. */
function outcomesIn(reply: unknown, { length }: Command[]): CommandOutcome[] {
  if (Array.isArray(reply) && reply.length === length) return reply.map(Object);
  throw new Error(Object(reply).error ?? "The reply did not have one answer for each command");
}

/**
 * An `@upstash/redis` client sends a request six times by default and never aborts it, and `exec` has no way to say
 * otherwise. One outage would spend all of a Worker's subrequests and connections. So this goes to its requester.
 */
function overRest(requester: Requester): Transport {
  const once = new Proxy(requester, {
    get: (target, key) => (key === "retry" ? { attempts: 0 } : Reflect.get(target, key)),
  });
  async function send(commands: Command[], request: AbortController): Promise<CommandOutcome[]> {
    const { signal } = requester.options ?? {};
    const own = typeof signal === "function" ? signal() : signal;
    own?.throwIfAborted();
    const follow = (): void => request.abort(own?.reason);
    own?.addEventListener("abort", follow);
    try {
      const isLone = commands.length === 1;
      const sent = isLone ? { body: commands[0], path: [] } : { body: commands, path: ["pipeline"] };
      const reply = await once.request({ signal: request.signal, ...sent });
      // Some versions answer an aborted request with a made-up result.
      request.signal.throwIfAborted();
      return outcomesIn(isLone ? [reply] : reply, commands);
    } finally {
      own?.removeEventListener("abort", follow);
    }
  }
  return { takesMany: true, cache: requester.options?.cache, send };
}

export function transportOf(client: RedisClient): Transport {
  const requester: Requester | undefined = Reflect.get(client, "client");
  assertUsable(client, requester);
  if (typeof requester?.request === "function" && "createScript" in client) return overRest(requester);
  return {
    takesMany: typeof client.execMany === "function",
    cache: "no-store",
    send: async (commands, { signal }) =>
      client.execMany
        ? outcomesIn(await client.execMany(commands, { signal }), commands)
        : [{ result: await client.exec(commands[0] as Command) }],
  };
}
