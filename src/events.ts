import type { LockError, LossReason } from "./errors.js";
import { keepAlive } from "./platform.js";

/** One name, or several that are taken all at once. */
export type LockName = string | readonly string[];

export type LockEvent = { name: LockName } & (
  | { type: "acquired"; token: number; waitedMs: number }
  | { type: "busy"; waitedMs: number }
  | { type: "extended"; token: number; remainingMs: number }
  | { type: "released"; token: number; heldMs: number }
  | { type: "lost"; token: number; reason: LossReason }
  /** Something failed that no caller may hear of: Redis, a heartbeat, `holdUntil` work or a webhook's `verify`. */
  | { type: "error"; error: LockError }
);

/** Nothing waits for a listener, and its errors are dropped. A promise it returns goes to `waitUntil`. */
export type LockEventListener = (event: LockEvent) => unknown;

export type Emit = (event: LockEvent) => void;

export function emitterFor(listener: LockEventListener | undefined): Emit {
  return (event) => {
    if (listener) keepAlive((async () => listener(event))());
  };
}
