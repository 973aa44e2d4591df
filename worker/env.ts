import type { HeartbeatNamespace } from "../src/cloudflare/index.js";

/** The Redis credentials and `EDGELOCK_PREFIX` are here too, for the SDK to read. */
export interface Env {
  API_KEY?: string;
  ADMIN_KEY?: string;
  /** The prefixes of the keys that `transactions` and `fenced` may reach, with commas between them. */
  DATA_PREFIXES?: string;
  METRICS?: string | boolean;
  /** Only `locks/heartbeat` needs it. */
  HEARTBEAT?: HeartbeatNamespace;
}

/**
 * On Node.js a request has no bindings, or only the server's own. Bindings with an `API_KEY` stand alone, so that a
 * tenant who is given no `ADMIN_KEY` or `DATA_PREFIXES` does not get those of the process.
 */
export const settingsIn = (bindings: Env | undefined): Env =>
  bindings?.API_KEY === undefined ? { ...globalThis.process?.env, ...bindings } : bindings;
