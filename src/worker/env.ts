import type { HeartbeatNamespace } from "../cloudflare/index.js";

/** The Redis credentials and `EDGELOCK_PREFIX` are here too, for the SDK to read. */
export interface Env {
  API_KEY?: string;
  ADMIN_KEY?: string;
  METRICS?: string | boolean;
  /** Only `locks/heartbeat` needs it. */
  HEARTBEAT?: HeartbeatNamespace;
}
