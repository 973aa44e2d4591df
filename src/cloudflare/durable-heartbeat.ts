import type { Heartbeat } from "../client/heartbeat.js";
import { streamedHeartbeat } from "../heartbeat/streamed.js";
import { refuse } from "../util/input.js";

/** The part of a `DurableObjectNamespace` that edgelock uses. */
export interface HeartbeatNamespace<Id = unknown> {
  newUniqueId(): Id;
  get(id: Id): { fetch(url: string, init: RequestInit): Promise<Response> };
}

/** Each stream gets a new object: it starts near the holder, has its own budget, and has no broken stub. */
export function openRenewalStream(
  namespace: HeartbeatNamespace,
  body: string,
  signal?: AbortSignal,
): Promise<Response> {
  return namespace.get(namespace.newUniqueId()).fetch("https://heartbeat/", { method: "POST", body, signal });
}

/**
 * Has a `HeartbeatObject` renew the lease, on its own thread and with its own subrequests.
 *
 * @example
 * await locks.withLock("report", build, { heartbeat: durableHeartbeat(env.HEARTBEAT) });
 */
export function durableHeartbeat(namespace: HeartbeatNamespace): Heartbeat {
  if (typeof namespace?.newUniqueId !== "function") {
    refuse("namespace", "the Durable Object binding of HeartbeatObject", namespace);
  }
  return streamedHeartbeat((body, signal) => openRenewalStream(namespace, body, signal));
}
