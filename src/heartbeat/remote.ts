import type { Heartbeat } from "../client/heartbeat.js";
import { InvalidArgumentError } from "../core/errors.js";
import { readOptions } from "../util/input.js";
import { streamedHeartbeat } from "./streamed.js";

export interface RemoteHeartbeatOptions {
  /** Where the edgelock Worker is deployed, such as `"https://edgelock.example.workers.dev"`. */
  url: string | URL | undefined;
  /** That Worker's `API_KEY`. */
  apiKey: string | undefined;
}

const PATH = "/v1/locks/heartbeat";

/**
 * Has the edgelock Worker's Durable Object renew the lease, for holders outside Cloudflare.
 *
 * @example
 * const heartbeat = remoteHeartbeat({ url: process.env.EDGELOCK_URL, apiKey: process.env.EDGELOCK_API_KEY });
 */
export function remoteHeartbeat(options: RemoteHeartbeatOptions): Heartbeat {
  const { url, apiKey } = readOptions(options, ["url", "apiKey"]);
  const base = String(url).trim().replace(/\/+$/, "").replace(PATH, "");
  const key = typeof apiKey === "string" ? apiKey.trim() : "";
  // Neither value is quoted back, since either may hold a secret.
  if (!/^https?:\/\/[^\s/@]+(\/[^\s?#]*)?$/i.test(base)) {
    throw new InvalidArgumentError("url", "must be the Worker's address, starting with https://.");
  }
  if (!/^[ -~]+$/.test(key)) throw new InvalidArgumentError("apiKey", "must be the Worker's API_KEY.");

  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  return streamedHeartbeat((body, signal) =>
    fetch(base + PATH, { method: "POST", headers, body, signal, cache: "no-store" }),
  );
}
