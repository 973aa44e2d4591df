/**
 * Exclusive calls on one name, made on one client in one synchronous run, as under `Promise.all`. They belong to
 * one request, so they alone can wait for each other in memory: Workers drop a promise when its request ends.
 */
import type { LockStore } from "../store/lock-store.js";
import { namesOf } from "../store/spec.js";
import { deferred, ignore } from "../util/time.js";
import type { LockRequest } from "./options.js";

/** One call's place among the calls that wait for each other in memory. */
export interface Line {
  /** Settles when the calls before it have ended. Absent for the first. */
  turn: Promise<void> | undefined;
  /** All the calls of a line arrived together, so each takes the first call's place in Redis's queue. */
  shared: { arrival: number };
  leave(): void;
}

const lines = new Map<LockStore, Map<string, { ended: Promise<void>; shared: Line["shared"] }>>();

export function joinLine(store: LockStore, { spec, fair, waitMs }: LockRequest): Line | undefined {
  // Rivals cannot see a caller that waits in memory, so they could pass a fair one.
  if (spec.mode !== "write" || spec.limit || fair || waitMs === 0) return undefined;
  // Not `queueMicrotask`, which Jest's fake timers hold back.
  if (lines.size === 0) Promise.resolve().then(() => lines.clear());
  const byName = lines.get(store) ?? new Map();
  const key = JSON.stringify(namesOf(spec.name));
  const { ended: turn, shared = { arrival: 0 } } = byName.get(key) ?? {};
  const left = deferred<void>();
  lines.set(store, byName.set(key, { ended: Promise.all([turn, left.promise]).then(ignore), shared }));
  return { turn, shared, leave: left.resolve };
}
