import { InvalidArgumentError } from "../core/errors.js";
import { type LockEventListener, type Reporter, reporterFor } from "../core/events.js";
import { type AnyRedisClient, clientFromEnv, isTcpClient } from "../redis/connection.js";
import { Database } from "../redis/database.js";
import { linkOf } from "../redis/link.js";
import type { Step } from "../redis/step.js";
import { KINDS_OF_CLIENT } from "../redis/transport.js";
import { type HandleKind, LEASE } from "../store/handle.js";
import type { Attempt, LockStore } from "../store/lock-store.js";
import { QuorumStore } from "../store/quorum-store.js";
import { SingleStore } from "../store/single-store.js";
import { newId } from "../util/ids.js";
import { type Duration, readDuration, readFunction, readOptions, readText, refuse } from "../util/input.js";
import { type Codec, readCodec } from "./codec.js";
import {
  BUILT_IN_SETTINGS,
  DEFAULT_OPTIONS,
  type LockDefaults,
  readSettings,
  type Settings,
} from "./settings.js";
import { readSubrequests } from "./subrequests.js";

/** What stands behind `createLocks`. It is plain data, so a layer above can make its own variant of one. */
export interface Client extends Reporter {
  store: LockStore;
  defaults: Settings;
  codec: Codec | undefined;
  prefix: string;
  timeoutMs: number;
  /** Where its names live, and what its holds are called when they travel. */
  space: string;
  handleKind: HandleKind;
  /** The id under which Redis is to count the next attempt or change once. */
  nextId(): Pick<Attempt, "id" | "ownsId">;
  /** How many requests one invocation may make. */
  subrequests(): number;
  /** A batch says how long its polls and last words may wait for each other. */
  patience?(step: "poll" | "last"): Pick<Step, "patienceMs" | "onSend">;
}

export interface ConnectionOptions {
  /** An `@upstash/redis`, `ioredis` or `node-redis` client, or several on independent databases for a quorum. */
  redis?: AnyRedisClient | readonly AnyRedisClient[] | undefined;
  /** Where to find credentials when there is no `redis`, before `process.env`. On Workers, pass `env`. */
  env?: object | undefined;
  /** The start of every key. Clients exclude each other only under the same prefix. Default `"edgelock"`. */
  prefix?: string | undefined;
  /** How long one request to Redis may take. Default 2 s. */
  timeout?: Duration | undefined;
}

export interface LocksOptions extends ConnectionOptions, LockDefaults {
  /** Stores the values of `once`, `onceEach` and `singleFlight`, such as `superjson`. Default: the built-in rule. */
  codec?: Codec | undefined;
  /** How many requests one invocation may make, by which its calls pace themselves. Default: 50 on Workers, or no limit. */
  subrequests?: number | string | undefined;
  /** One listener or several, such as those of `edgelock/metrics` and `edgelock/otel`. */
  onEvent?: LockEventListener | readonly LockEventListener[] | undefined;
}

export const CONNECTION_OPTIONS = ["redis", "env", "prefix", "timeout"] as const;

function readClients(redis: NonNullable<ConnectionOptions["redis"]>): AnyRedisClient[] {
  const clients = [redis].flat();
  // No member is read yet: `@vercel/kv`'s client throws at that while its variables are absent, as in a build.
  if (clients.length === 0 || clients.some((client) => Object(client) !== client)) {
    refuse("redis", KINDS_OF_CLIENT, typeof redis === "string" ? "…" : redis);
  }
  if (new Set(clients).size < clients.length) {
    throw new InvalidArgumentError("redis", "lists a client twice. A quorum needs independent databases.");
  }
  // A TCP client has all of its settings by now, so a wrong one is refused at once.
  for (const client of clients) if (isTcpClient(client)) linkOf(client);
  return clients;
}

/** Does no I/O and starts no timer, so it is safe at a Worker's module scope. */
export function createClient(given?: LocksOptions): Client {
  if ("exec" in Object(given) || isTcpClient(Object(given)))
    throw new InvalidArgumentError("redis", "goes inside the options: { redis }.");
  const options = readOptions(given, [
    ...CONNECTION_OPTIONS,
    "codec",
    "onEvent",
    "subrequests",
    ...DEFAULT_OPTIONS,
  ]);
  const { redis, env, prefix: typedPrefix = "edgelock", timeout = 2000, onEvent } = options;
  const clients = redis === undefined ? [] : readClients(redis);
  const timeoutMs = readDuration("timeout", timeout, ["50ms", "1min"]);
  const { emit, logUnheard } = reporterFor(
    [onEvent || []].flat().map((each) => readFunction("onEvent", each)),
  );
  // Keys put their own colon after the prefix, so "app:" is "app".
  const prefix = readText("prefix", readText("prefix", typedPrefix).trim().replace(/:+$/, ""));
  const subrequests = readSubrequests(options.subrequests);

  const storeOn = (client?: AnyRedisClient): SingleStore =>
    new SingleStore(
      () => new Database(client ?? clientFromEnv(env), { prefix, timeoutMs, subrequests, emit }),
    );
  const store = clients.length > 1 ? new QuorumStore(clients.map(storeOn)) : storeOn(clients[0]);
  const defaults = readSettings(options, BUILT_IN_SETTINGS);
  if (defaults.fair) store.assertSingle("fair");
  return {
    store,
    defaults,
    codec: readCodec(options.codec),
    prefix,
    timeoutMs,
    emit,
    logUnheard,
    space: "lock",
    handleKind: LEASE,
    nextId: () => ({ id: newId(), ownsId: true }),
    subrequests,
  };
}
