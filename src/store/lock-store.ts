import { LockError, RedisUnavailableError } from "../core/errors.js";
import { isControlFlow } from "../core/platform.js";
import type { Database } from "../redis/database.js";
import type { Step } from "../redis/step.js";
import { merged } from "../util/merged.js";
import type { Pause, Poll } from "../util/poll.js";
import type { Grant, Hold, HoldKey } from "./hold.js";
import type { LockMode, LockSpec } from "./spec.js";

/** One id's polls for a request. */
export interface Attempt {
  id: string;
  /** False if calls elsewhere use the same id. This one must then never withdraw it. */
  ownsId: boolean;
  /** How many of its polls have been refused. */
  polls: number;
  /** The attempt's number in the queue, and how many were ahead, as Redis first told it. Both are 0 until then. */
  arrival: number;
  firstPlaces: number;
  /** How soon after its next poll to send a second, without waiting for the first. 0 for none. */
  echoMs: number;
  /** On a quorum: the node that it queues on, and how often it has since been admitted there and refused elsewhere. */
  gate?: number;
  pollsPastGate?: number;
  /** On a quorum: what is in the way at the gate may be a leftover, so the next poll goes to every node. */
  doubtsGate?: boolean;
}

/** The ways to come by a hold. */
export type Way =
  | { by: "queue"; spec: LockSpec; label: string; fair: boolean }
  | { by: "reentry"; spec: LockSpec; outer: Hold }
  /** For `loanMs`, the taker may give the ticket back. */
  | { by: "ticket"; spec: Hold; loanMs: number };

/** Not yet: when to poll again, and as which attempt. */
export interface Refusal extends Pause {
  next: Attempt;
  /** The label of the holder in the way. */
  blockedBy: string;
  /** A lock's refusal says more: which name is busy, for how long that holder has had it, and how many wait ahead. */
  obstacle?: { name: string; heldMs: number; places: number; retryAfterMs: number };
  /** Of the callers that an old holder turns away, Redis has picked this one to note the name as stuck. */
  soundsAlarm?: boolean;
  /** The caller waits by design, as a debounced one does for quiet. */
  isExpected?: boolean;
}

export const newAttempt = (identity: Pick<Attempt, "id" | "ownsId">, arrival = 0): Attempt =>
  merged(identity, { arrival, polls: 0, firstPlaces: 0, echoMs: 0 });

export interface Extension {
  ttlMs: number;
  /** Extends no further than this long after the grant. */
  maxHoldMs?: number;
}

export interface HolderInfo {
  token: number;
  mode: LockMode;
  /** 1, plus 1 for each `reenter`. */
  holds: number;
  label: string;
  heldMs: number;
  remainingMs: number;
  /** On a semaphore: this holder's permits, and the total. */
  permits?: number;
  limit?: number;
  /** On a multi-lock: all of its names. Absent if they take over 4 KB. */
  names?: string[];
  /** On a multi-lock whose `names` are left out: how many names it has. */
  nameCount?: number;
  /** Present while it waits for `resume`. */
  isHandedOff?: true;
}

export type Freed = Pick<HolderInfo, "names" | "heldMs" | "isHandedOff">;

export interface LockInfo {
  holders: HolderInfo[];
  /** At least this many callers wait. Those that wait in one line in one process count as one. */
  waiters: number;
}

export interface NamePage {
  names: string[];
  /** Absent on the last page. */
  cursor?: string | undefined;
}

/** The steps of a hold's life, on one database or a quorum. A store remembers nothing from one to the next. */
export interface LockStore {
  /** What one try at a step costs. */
  readonly requestsPerStep: number;
  /** Whether steps that are sent together run in their order. */
  readonly keepsOrder: boolean;
  readonly isDown: boolean;
  /** Lets Next.js stop the caller, as it could at a request of the caller's own. */
  steer(signal: AbortSignal | undefined): Promise<void>;
  try(way: Way, attempt: Attempt, poll: Poll & Step): Promise<Grant | Refusal>;
  extend(hold: Hold, by: Extension, step?: Step): Promise<Grant>;
  /** Resolves to the time held, unless the hold had been released before. */
  release(hold: Hold, step?: Step, isFinal?: boolean): Promise<number | undefined>;
  downgrade(hold: Hold): Promise<Grant>;
  handOff(hold: Hold, ttlMs: number): Promise<void>;
  /** Parks a taker's hold under the ticket that it came from. It resolves as `release` does. */
  giveBack(hold: HoldKey, ticket: Hold, step?: Step): Promise<number | undefined>;
  /** Withdraws an id, whatever became of its requests. */
  abandon(hold: HoldKey, step?: Step): Promise<void>;
  inspect(space: string, names: string[]): Promise<LockInfo[]>;
  scan(space: string, prefix: string, cursor?: string): Promise<NamePage>;
  forceRelease(request: HoldKey, token: number): Promise<Freed | undefined>;
  /** Refuses, by name, a feature that a majority cannot make safe. */
  assertSingle(feature: string): void;
  /** Gives the one database, for a feature that has scripts of its own. A quorum refuses the feature by name. */
  database(feature: string): Database;
}

/** Whether Redis may still hold or grant something for an id after this failure, so that the id should be withdrawn. */
export const isInDoubt = (error: unknown): boolean =>
  error instanceof RedisUnavailableError
    ? error.reason === "unreachable"
    : !(error instanceof LockError || isControlFlow(error));
