import type { AnyLockError, LockError, LossReason } from "./errors.js";
import { keepAlive } from "./platform.js";
import { kindOf, type LockKind } from "./spaces.js";

/** One name, or several that are taken all at once. */
export type LockName = string | readonly string[];

export interface WaitReport {
  waitedMs: number;
  /** The label of the last holder that was in the way, if it had one. */
  blockedBy?: string | undefined;
  /** How many requests to Redis the wait took. */
  requests: number;
}

/** What the event that ends a hold repeats of its grant, so that a listener needs no memory. */
export interface GrantReport {
  /** Tells apart the holds under one token. It gives no power over them. */
  ref: string;
  /** Absent if `acquired` was `isRepeatable`, or the hold's handle does not carry its wait. */
  waitedMs?: number | undefined;
}

type HoldReport = GrantReport & { token: number; heldMs: number };

/** How a holder's part ended. `"unreleased"` means that Redis did not answer. */
export type HoldOutcome = LossReason | "unreleased";

/** A symbol, so that an event can still be cloned or sent as JSON. */
export const OUTCOME: unique symbol = Symbol.for("edgelock.outcome");

interface Acquisition extends WaitReport {
  token: number;
  ref: string;
  /** An HTTP retry with the same `Idempotency-Key` reports this grant again. */
  isRepeatable?: true;
  [OUTCOME]: Promise<HoldOutcome>;
}

type Happening = { name: LockName } & (
  | ({ type: "acquired" } & Acquisition)
  | ({ type: "busy" } & WaitReport)
  /** A guard answered from the record of an earlier run. */
  | ({ type: "replayed" } & WaitReport)
  /** A wait ended in any other way. */
  | ({ type: "gaveUp"; reason: "aborted" | "failed" } & WaitReport)
  | { type: "extended"; token: number; remainingMs: number }
  /** `wasLost` if a `lost` came first, as when a guard's late result is still stored. */
  | ({ type: "released"; wasLost?: true } & HoldReport)
  | ({ type: "handedOff" } & HoldReport)
  /** `reentries` are the other holds that were lost with this one. */
  | ({ type: "lost"; reason: LossReason; reentries?: GrantReport[] } & HoldReport)
  /** This client's `forceRelease` freed a holder. One that was waiting for `resume` has no `heldMs`. */
  | { type: "forced"; token: number; heldMs?: number | undefined }
  /** Something failed that no caller may hear of, such as Redis or a heartbeat. `name` is empty for a look-up. */
  | { type: "error"; error: AnyLockError }
);

/** Only an `error` is ever of the kind `"object"`. */
export type LockEvent = Happening & { kind: LockKind | "object" };

/** Nothing waits for a listener, and its errors are dropped. A promise it returns goes to `waitUntil`. */
export type LockEventListener = (event: LockEvent) => unknown;

export type Emit = (happening: Happening, space?: string) => void;

/** Where a client's news goes. */
export interface Reporter {
  emit: Emit;
  /** Takes a failure that has no caller to be thrown to. If no listener hears of it either, it is logged. */
  logUnheard(error: unknown): void;
}

export const reporterFor = (listeners: LockEventListener[]): Reporter => ({
  emit(happening, space = "lock") {
    for (const listener of listeners) {
      keepAlive((async () => listener({ ...happening, kind: kindOf(space) ?? "object" }))());
    }
  },
  logUnheard: (error) => void (listeners.length === 0 && console.error("edgelock:", error)),
});

/** For a failure that has no caller to be thrown to, and of which no event has told yet. */
export function reportUncaught({ emit, logUnheard }: Reporter, name: LockName, error: LockError): void {
  emit({ type: "error", name, error: error as AnyLockError });
  logUnheard(error);
}
