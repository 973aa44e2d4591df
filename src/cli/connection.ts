import { connectionIn } from "../client/from-bindings.js";
import { clientOf, createLocks, type Locks } from "../locks/create-locks.js";
import { findCredentials } from "../redis/connection.js";
import type { Options } from "./arguments.js";
import { EXIT, Failure } from "./failure.js";

export interface Connection {
  locks: Locks;
  /** The host and prefix, for showing to the user: an empty answer often means the wrong database or prefix. */
  place: string;
}

/** Checks the settings, and sends nothing yet. */
export function connect({ prefix }: Options): Connection {
  const credentials = findCredentials();
  if (!credentials) {
    throw new Failure(
      EXIT.usage,
      "Set both UPSTASH_REDIS_REST_URL and UPSTASH_REDIS_REST_TOKEN (or KV_REST_API_URL and " +
        "KV_REST_API_TOKEN). For a local database, run `edgelock dev`.",
    );
  }
  if (!URL.canParse(credentials.url)) {
    throw new Failure(EXIT.usage, `${credentials.prefix}_URL must be a URL, which starts with https://.`);
  }
  const locks = createLocks({ ...connectionIn(process.env), ...(prefix !== undefined && { prefix }) });
  const client = clientOf(locks);
  client.store.database("redis");
  return { locks, place: `${new URL(credentials.url).host}, under the prefix "${client.prefix}"` };
}
