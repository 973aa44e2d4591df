import type { LockError, LossReason } from "./errors.js";
import { keepAlive } from "./platform.js";

/** One name, or several that are taken all at once. */
export type LockName = string | readonly string[];

/** The space in which each kind keeps its names. */
export const SPACES = {
  lock: "lock",
  once: "once",
  singleFlight: "flight",
  webhook: "webhook",
  request: "request",
  debounce: "debounce",
} as const;

export type LockKind = keyof typeof SPACES;
export type GuardKind = Exclude<LockKind, "lock">;

interface WaitReport {
  waitedMs: number;
  /** The label of the last holder that was in the way, if it had one. */
  blockedBy?: string | undefined;
  /** How many requests to Redis the wait took. */
  requests: number;
}

type Happening = { name: LockName } & (
  | ({ type: "acquired"; token: number } & WaitReport)
  | ({ type: "busy" } & WaitReport)
  /** A guard answered from the record of an earlier run. */
  | ({ type: "replayed" } & WaitReport)
  | { type: "extended"; token: number; remainingMs: number }
  | { type: "released"; token: number; heldMs: number }
  | { type: "lost"; token: number; reason: LossReason }
  /** Something failed that no caller may hear of, such as Redis or a heartbeat. `name` is empty for a look-up. */
  | { type: "error"; error: LockError }
);

/** Only an `error` is ever of the kind `"object"`. */
export type LockEvent = Happening & { kind: LockKind | "object" };

/** Nothing waits for a listener, and its errors are dropped. A promise it returns goes to `waitUntil`. */
export type LockEventListener = (event: LockEvent) => unknown;

export type Emit = (happening: Happening, space?: string) => void;

export function emitterFor(listener: LockEventListener | undefined): Emit {
  return (happening, space = "lock") => {
    if (!listener) return;
    const kind = (Object.keys(SPACES) as LockKind[]).find((each) => SPACES[each] === space) ?? "object";
    keepAlive((async () => listener({ ...happening, kind }))());
  };
}
