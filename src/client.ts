import type { Emit } from "./events.js";
import type { HandleKind } from "./lease/handle.js";
import type { Heartbeat } from "./lease/types.js";
import type { Attempt, LockStore } from "./store/lock-store.js";

/** The settings that a client can give defaults for, checked. */
export interface Settings {
  ttlMs: number;
  hasDefaultTtl: boolean;
  waitMs: number;
  fair: boolean;
  label: string;
  reenter: boolean;
  /** `false` was chosen, and `undefined` was not. */
  heartbeat: Heartbeat | false | undefined;
  maxHoldMs: number;
}

/** What stands behind `createLocks`. It is plain data, so a layer above can make its own variant of one. */
export interface Client {
  store: LockStore;
  defaults: Settings;
  prefix: string;
  timeoutMs: number;
  emit: Emit;
  /** Where its names live, and what its holds are called when they travel. */
  space: string;
  handleKind: HandleKind;
  /** The id under which Redis is to count the next attempt or change once. */
  nextId(): Pick<Attempt, "id" | "ownsId">;
  /** The shortest sleep that a waiter can afford, with this much of its wait left. */
  leastSleepMs(leftMs: number): number;
}
