/** Connects to `REDIS_URL` with whichever TCP library the project has. */
import type { EventEmitter } from "node:events";
import type { TcpClient } from "../redis/connection.js";
import { toUnavailable } from "../redis/failures.js";
import { ignore, within } from "../util/time.js";
import { EXIT, Failure } from "./failure.js";

type Client = TcpClient &
  Pick<EventEmitter, "on"> & {
    connect(): Promise<unknown>;
    disconnect(): unknown;
    info?(): Promise<unknown>;
  };
type Library = (url: URL, isCluster: boolean) => Client;

const CONNECT_MS = 10_000;

const opened: Client[] = [];

/** An open connection would keep the process alive. */
export const closeConnections = (): Promise<unknown> =>
  Promise.allSettled(opened.splice(0).map(async (client) => client.disconnect()));

/** A cluster's other nodes are reached with the URL's credentials. */
const loginIn = ({ username, password }: URL) => ({
  ...(username && { username: decodeURIComponent(username) }),
  ...(password && { password: decodeURIComponent(password) }),
});

async function ioredis(): Promise<Library> {
  const { Redis, Cluster } = await import("ioredis");
  return (url, isCluster) => {
    const redisOptions = { ...loginIn(url), ...(url.protocol === "rediss:" && { tls: {} }) };
    const options = { lazyConnect: true };
    return isCluster ? new Cluster([url.host], { ...options, redisOptions }) : new Redis(url.href, options);
  };
}

async function nodeRedis(): Promise<Library> {
  const { createClient, createCluster } = await import("redis").catch(() => import("@redis/client"));
  return (url, isCluster) => {
    const defaults = {
      ...loginIn(url),
      ...(url.protocol === "rediss:" && { socket: { tls: true as const } }),
    };
    const options = { url: url.href };
    return isCluster ? createCluster({ rootNodes: [options], defaults }) : createClient(options);
  };
}

/** Both libraries would try for ever, so the first error ends this. Later errors reach the calls that they fail. */
async function open(client: Client): Promise<Client> {
  opened.push(client);
  const failed = new Promise((_, reject) => client.on("error", reject));
  await Promise.race([client.connect(), failed]);
  return client;
}

async function openAnyKind(library: Library, url: URL): Promise<Client> {
  const client = await open(library(url, false));
  const info = await client.info?.().catch(ignore);
  return /^(redis|server)_mode:cluster/m.test(String(info)) ? open(library(url, true)) : client;
}

export async function connectTo(url: URL): Promise<TcpClient> {
  const library = await ioredis()
    .catch(nodeRedis)
    .catch(() => {
      throw new Failure(
        EXIT.usage,
        "REDIS_URL needs a client. Install `ioredis` or `redis` beside edgelock.",
      );
    });
  return within(openAnyKind(library, url), CONNECT_MS, () => {
    throw new Error(`No connection within ${CONNECT_MS} ms`);
  }).catch((error) => {
    throw toUnavailable(error);
  });
}
