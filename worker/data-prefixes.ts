/** Which of the user's own keys a caller may reach. A handle is not signed, so every route asks for every key. */
import type { Client } from "../src/client/client.js";
import { describeName } from "../src/store/spec.js";
import { variable } from "../src/util/variables.js";
import type { Env } from "./env.js";

export class ForbiddenKeyError extends Error {}

export function assertReachable(
  keys: readonly string[],
  { env, client }: { env: Env; client: Client },
): void {
  const prefixes = variable(env, "DATA_PREFIXES")
    .split(",")
    .flatMap((entry) => entry.trim() || []);
  const db = client.store.database("keys");
  for (const key of keys) {
    if (db.keys.isOwn(key))
      throw new ForbiddenKeyError(`Key ${describeName(key)} is under edgelock's own prefix.`);
    if (prefixes.some((prefix) => key.startsWith(prefix))) continue;
    throw new ForbiddenKeyError(`Key ${describeName(key)} starts with none of this Worker's DATA_PREFIXES.`);
  }
}
